#!/bin/sh
# Makes this fixture with the `teikei` of commit 8f666b5, and with no later one: make.sh TEIKEI SAMPLE FOLDER.
# The store remembers FOLDER, which must not exist yet. The committed one was made in /srv/archive.
set -eu
teikei() { "$program" "$@"; }
program=$1 sample=$2 fixture=$(dirname "$(realpath "$0")")
mkdir "$3" && cd "$3"
export TEIKEI_STORE=store TEIKEI_CACHE=cache TEIKEI_WORKERS=1

mkdir -p captions/travel captions/nature inbox said exports
cp "$sample"/travel/travel0[1-4].srt captions/travel
cp "$sample"/nature/nature07.srt captions/nature
cp "$sample"/nature/nature08.srt inbox
: > captions/empty.srt
: > captions/travel/travel01.mp4
teikei ingest captions || [ $? = 3 ]
teikei labels add "$sample"/labels/travel0[1-4].csv
grep '"nature07"' "$sample"/trailers/nature.jsonl > example.jsonl
teikei labels add example.jsonl
printf 'programme,title,series,date,offset,frame_rate\ntravel01,城下町の朝,小さな旅,2024/3/31,3600,25\n' > catalogue.csv
teikei catalogue attach catalogue.csv
printf 'name,alias\n高鍋城跡,舞鶴公園\n' > aliases.csv
teikei aliases add aliases.csv
teikei train place --name house --rounds 30 --stages 1 --promote

# The labels of travel03 now belong to earlier bytes, and those of travel04 to no programme.
sed -i 's/$/\r/' captions/travel/travel03.srt
teikei ingest captions/travel
teikei programmes remove travel04
teikei extract > /dev/null
teikei review --kind person --count 2 --output exports/review.csv
sed '2s/^/no/;3s/^/yes/' exports/review.csv > verdicts.csv
teikei labels add verdicts.csv
teikei trailer > /dev/null
teikei compact --grace-minutes 0
teikei trailer --programme nature07 --seconds 20 > /dev/null
teikei ingest inbox --detach

for what in 'programmes list' 'labels list' 'catalogue export' 'aliases list' 'models list' 'jobs list' export \
    'export --trailers'; do
    # shellcheck disable=SC2086
    teikei $what --format jsonl > "said/$(echo "$what" | tr -s ' -' -).jsonl"
done
for extension in jsonl parquet csv vtt xml otio edl; do
    teikei export travel01 --limit 3 --output "exports/passages.$extension"
    teikei export nature07 --trailers --output "exports/trailer.$extension"
done
for extension in csv json; do
    teikei search 城 --limit 2 --output "exports/search.$extension"
    teikei search 城 --mentions --limit 2 --output "exports/mentions.$extension"
    teikei extract captions/travel/travel01.srt --kind person --output "exports/extract.$extension"
    teikei trailer --programme nature07 --seconds 20 --output "exports/composed.$extension"
    teikei labels list --kind person --output "exports/labels.$extension"
    teikei catalogue export --output "exports/catalogue.$extension"
    teikei programmes list --output "exports/programmes.$extension"
    teikei names 城 --output "exports/names.$extension"
done
teikei jobs list --format jsonl > said/jobs-list.jsonl
rm -rf "$fixture/store" "$fixture/said" "$fixture/exports"
cp -r store said exports "$fixture"
