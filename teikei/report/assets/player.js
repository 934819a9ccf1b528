import { h, icon, japanese, refill } from "./elements.js";
import { t } from "./language.js";
import { isTimed } from "./timeline.js";

function mediaFault({ name, state }) {
  const [what, remedy] = {
    missing: [t("映像ファイルが見つかりません", "The video was not found"), t("カタログの media 列を確かめてください。", "Check the catalogue's media column.")],
    unplayable: [t("ブラウザーで再生できない形式です", "Browsers can't play this format"), t("カタログの media 列に MP4 か WebM を指定してください。", "Name an MP4 or WebM file in the catalogue's media column.")],
  }[state] ?? [t("映像を読み込めません", "The video could not be loaded"), t("ファイルが移されたか、このブラウザーが対応しない符号化方式です。", "It has moved, or this browser lacks its codec.")];
  return h(".no-video", icon("film"), h("", h("b", what), japanese("code", name), h("small", remedy)));
}

// Takes and gives caption times. `onTime` also gets the clip being played. Null for a programme with no video.
export function player(programme, onTime) {
  const { media, player_offset: offset } = programme;
  if (!media || !isTimed(programme)) return null;
  const src = (location.protocol !== "file:" && media.relative) || media.url;
  const video = h("video", { src, preload: media.preload ?? "none", controls: "", playsinline: "" });
  const element = h(".player", src ? video : mediaFault(media));
  let queue = [];
  function cue(start) {
    video.currentTime = Math.max(start + offset, 0);
  }
  function play(clips) {
    queue = clips;
    cue(queue[0].start);
    video.play().catch(() => {}); // a file that can't be played is reported by the error event
  }
  video.ontimeupdate = () => {
    const now = video.currentTime - offset;
    if (!video.seeking && now >= queue[0]?.end) {
      if (queue.length > 1) return play(queue.slice(1));
      queue = [];
      video.pause();
    }
    onTime(now, queue[0]);
  };
  video.onerror = () => refill(element, mediaFault(media));
  return { element, play, cue, seek: (start) => play([{ start }]) };
}
