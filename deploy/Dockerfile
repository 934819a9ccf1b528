# One image for every service. From the project's root: docker build -f deploy/Dockerfile -t teikei .
FROM python:3.11-slim AS build
RUN python -m venv /opt/teikei
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY teikei teikei
COPY schemas schemas
COPY workers workers
COPY orchestration orchestration
RUN /opt/teikei/bin/pip install --no-cache-dir ".[arib,s3,video]"

FROM python:3.11-slim
# For the text in videos.
# hadolint ignore=DL3008
RUN apt-get update && apt-get install -y --no-install-recommends fonts-noto-cjk && rm -rf /var/lib/apt/lists/*
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --no-create-home teikei && install -d -o teikei /store /cache /inbox
COPY --from=build /opt/teikei /opt/teikei
# The kernels are compiled on first use, and this user can't write beside the code.
ENV PATH=/opt/teikei/bin:$PATH \
    TEIKEI_STORE=/store \
    TEIKEI_CACHE=/cache \
    NUMBA_CACHE_DIR=/cache/kernels \
    TEIKEI_HEALTH_FILE=/tmp/alive
USER 10001
ENTRYPOINT ["teikei"]
CMD ["--help"]
