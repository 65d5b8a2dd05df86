// Chooses which part of a large drawing is in sight at first.

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Area */

/** As narrow as the gap between a box and the flags of the next. */
const STEP = 4;
/** The room above a box for its flags. */
const FLAGS = 16;
/** A frame gives up at most the height of a box and a half. */
const MOST_TRIMMED = 108;

/**
 * The corner from which the subject is whole, the most boxes are, and the fewest are cut. Of equal
 * ones, it is that which has the subject nearest the middle. `trim` is how much lower the frame
 * should be, so that its foot passes between boxes.
 * @param {Area} subject
 * @param {Area[]} boxes
 * @param {{ width: number, height: number }} frame
 * @param {{ width: number, height: number, pitch: number }} paper
 */
export function opening(subject, boxes, frame, paper) {
  const spare = frame.height - (subject.bottom - subject.top) - 2 * FLAGS;
  const most = paper.height > frame.height ? Math.max(0, Math.min(MOST_TRIMMED, spare)) : 0;
  let best = { left: 0, top: 0, trim: 0, worth: -Infinity };
  for (let trim = 0; trim <= most; trim += STEP) {
    const found = corner(subject, boxes, { ...frame, height: frame.height - trim }, paper);
    const worth = found.worth - trim / MOST_TRIMMED / 2;
    best = worth > best.worth ? { ...found, trim, worth } : best;
  }
  return best;
}

/**
 * @param {Area} subject
 * @param {Area[]} boxes
 * @param {{ width: number, height: number }} frame
 * @param {{ width: number, height: number, pitch: number }} paper
 */
function corner(subject, boxes, frame, paper) {
  const lefts = offsets(
    subject.right - frame.width,
    subject.left,
    paper.width - frame.width,
    paper.pitch,
  );
  const tops = offsets(
    subject.bottom + 2 * STEP - frame.height,
    subject.top - FLAGS,
    paper.height - frame.height,
    STEP,
  );
  let best = { left: 0, top: 0, worth: -Infinity };
  for (const left of lefts) {
    for (const top of tops) {
      const [right, bottom] = [left + frame.width, top + frame.height];
      let worth =
        -Math.abs(subject.left + subject.right - left - right) / paper.pitch -
        Math.abs(subject.top + subject.bottom - top - bottom) / 150;
      for (const box of boxes) {
        if (box.right > left && box.left < right && box.bottom > top && box.top - FLAGS < bottom) {
          const whole =
            box.left >= left &&
            box.right <= right &&
            box.top - FLAGS >= top &&
            box.bottom <= bottom;
          worth += whole ? 1 : -3;
        }
      }
      best = worth > best.worth ? { left, top, worth } : best;
    }
  }
  return best;
}

/**
 * The multiples of a step that lie in a span and that can be scrolled to, or else the span's end.
 * @param {number} from
 * @param {number} to
 * @param {number} furthest
 * @param {number} step
 */
function offsets(from, to, furthest, step) {
  const found = [];
  for (
    let at = Math.ceil(Math.max(0, from) / step) * step;
    at <= Math.min(to, furthest + 1);
    at += step
  ) {
    found.push(at);
  }
  return found.length > 0 ? found : [Math.max(0, Math.min(to, furthest))];
}
