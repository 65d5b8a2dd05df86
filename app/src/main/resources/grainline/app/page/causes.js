// Why a number is wrong: ranked candidates, on a time line of commits and runs.

import { altered, href } from "./address.js";
import { call } from "./api.js";
import { h, svg } from "./dom.js";
import { nameInput } from "./finder.js";
import { earlier, evidence } from "./findings.js";
import { sqlBlock } from "./listing.js";
import {
  assetLink,
  badge,
  choice,
  empty,
  facts,
  field,
  folded,
  form,
  heading,
  later,
  meter,
  notes,
  ownerNames,
  panel,
  place,
  sentence,
  table,
  tone,
} from "./parts.js";
import { tabsById } from "./tabs.js";
import { count, day, label, moment, number, percent } from "./words.js";

const SYMPTOMS = ["wrong", "doubled", "high", "dropped", "low", "stale", "nulls"];
const SUBJECTS =
  /^(model|source|seed|snapshot|table|view|column|metric|exposure|dashboard|chart|field|ml_model)$/;
const LANES = ["Candidates", "Commits", "Runs"];
const STEP = 9;
const MOST_PER_LANE = 18;
const [WIDEST, LEFT, LANE, DOT] = [1100, 110, 38, 20];

/**
 * @typedef {Answers["root-cause"]["candidates"][number]} Candidate
 * @typedef {{ lane: number, time: string, text: string, mood: string, rank?: number, commit?: string }} Happening
 */

/** @param {Candidate} found */
function likelihood({ confidence }) {
  if (confidence < 0.2) {
    return "plain";
  }
  return confidence < 0.7 ? "warn" : "bad";
}

/**
 * The candidates with their commits, and the latest other commits and runs. Oldest first.
 * @param {Candidate[]} candidates
 * @param {Answers["timeline"]} past
 * @returns {Happening[]}
 */
function happenings(candidates, past) {
  const blamed = new Map(candidates.toReversed().map((each) => [each.commit, likelihood(each)]));
  return [
    ...candidates
      .map((each, i) => ({
        lane: 0,
        time: past.commits.find((commit) => commit.hash === each.commit)?.time ?? each.time,
        text: each.summary,
        mood: likelihood(each),
        commit: each.commit,
        rank: i + 1,
      }))
      .filter((_, i) => candidates[i]?.kind !== "standing"),
    ...past.commits
      .filter((commit, i) => i < MOST_PER_LANE || blamed.has(commit.hash))
      .map((commit) => ({
        lane: 1,
        time: commit.time,
        text: `${commit.hash.slice(0, 8)} ${commit.subject} (${commit.author})`,
        mood: blamed.get(commit.hash) ?? "plain",
        commit: commit.hash,
      })),
    ...past.runs.slice(0, MOST_PER_LANE).map((run) => ({
      lane: 2,
      time: run.time,
      text: `${run.name} ${run.status}`,
      mood: tone(run.status),
    })),
  ]
    .filter((each) => !Number.isNaN(Date.parse(each.time)))
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time) || b.lane - a.lane);
}

/**
 * Events are evenly spaced, since a year of quiet would crowd a busy hour into one dot.
 * @param {Happening[]} all
 */
function timeline(all) {
  const bottom = LANE * LANES.length;
  /** @param {number} index A candidate stands above its commit, which comes just before it. */
  const isTied = (index) => {
    const [before, each] = [all[index - 1], all[index]];
    return each?.lane === 0 && before?.lane === 1 && before.commit === each.commit;
  };
  let taken = 0;
  const slots = all.map((_, i) => (isTied(i) ? taken - 1 : taken++));
  // It is scaled to the screen, so on a phone it is drawn narrower to keep its text legible.
  const width = Math.min(WIDEST, Math.max(innerWidth, LEFT + 50 + taken * DOT));
  const step = (width - LEFT - 50) / taken;
  /** @param {number} index */
  const x = (index) => LEFT + step * ((slots[index] ?? 0) + 0.5);
  let free = 0;
  const dates = all.map((each, i) => {
    const date = day(each.time);
    if (date === day(all[i - 1]?.time ?? "")) {
      return undefined;
    }
    // Every day has its line, so that no event seems to belong to the day before.
    const named = x(i) >= free;
    free = named ? x(i) + 90 : free;
    return [
      svg("line", { class: "date", x1: x(i), x2: x(i), y1: 4, y2: bottom + (named ? 4 : -8) }),
      named && svg("text", { x: x(i), y: bottom + 18, "text-anchor": "middle" }, date),
    ];
  });
  const dots = all.map((each, i) => {
    const y = LANE * (each.lane + 0.5);
    const made = all.findIndex(
      (other) => each.lane === 0 && other.lane === 1 && other.commit === each.commit,
    );
    return svg(
      "g",
      `event ${each.mood}`,
      svg("title", "", `${moment(each.time)}: ${each.text}`),
      made >= 0 &&
        svg("path", {
          class: "tie",
          d: `M${x(i)} ${y}V${y + LANE / 2}H${x(made)}v${LANE / 2 - 6}`,
        }),
      svg("circle", { cx: x(i), cy: y, r: each.rank ? 11 : 6 }),
      each.rank !== undefined &&
        svg("text", { x: x(i), y: y + 4, "text-anchor": "middle" }, String(each.rank)),
    );
  });
  const lanes = LANES.map((name, i) => [
    svg("text", { x: 0, y: LANE * (i + 0.5) + 4 }, name),
    svg("line", { x1: LEFT - 20, x2: width, y1: LANE * (i + 0.5), y2: LANE * (i + 0.5) }),
  ]);
  const size = `0 0 ${width} ${bottom + 26}`;
  return [
    svg(
      "svg",
      { class: "timeline", viewBox: size, role: "img", "aria-label": "Time line" },
      lanes,
      dates,
      dots,
    ),
    folded(
      "The same as a list",
      table(["When", "Kind", "What"], all.toReversed(), (each) => [
        moment(each.time),
        LANES[each.lane],
        sentence(each.text),
      ]),
    ),
  ];
}

/**
 * @param {Candidate} found
 * @param {number} index
 */
function candidate(found, index) {
  const { commit, run } = found;
  return h(
    "article",
    `panel finding ${likelihood(found)}`,
    h(
      "div",
      "row",
      h("span", "rank", String(index + 1)),
      assetLink({ id: found.id, name: found.name }),
      h("span", "dim", label(found.kind)),
      place(found),
      h("span", "confidence", meter(found.confidence), `confidence ${percent(found.confidence)}`),
    ),
    h("h2", "", sentence(found.summary, { elsewhere: commit && href("change", { commit }) })),
    facts([
      ["When", found.kind !== "standing" && moment(found.time)],
      [
        "Commit",
        commit && [
          h("a", { class: "mono", href: href("change", { commit }) }, commit.slice(0, 8)),
          ` ${found.message ?? ""} (${found.author})`,
        ],
      ],
      ["Run", run && [`${run.name} `, badge(run.status)]],
      ["Evidence", evidence(found.evidence)],
      ["Path", sentence(found.path.join(" → "))],
      [
        "Owner",
        (!found.owners_of && ownerNames(found.owners)) || h("span", "dim", "Nobody is named."),
      ],
      [
        "To tell",
        found.owners_of && [
          ownerNames(found.owners),
          `, the owner of ${found.owners_of}, downstream`,
        ],
      ],
    ]),
    found.query &&
      folded(
        "The query that would confirm it",
        found.confirmed_if && h("p", "", `Confirmed if ${found.confirmed_if}`),
        sqlBlock(found.query),
      ),
  );
}

/** @param {{ name: string, symptom: string, since: string, limit: number }} values */
async function diagnosis(values) {
  const [found, past] = await Promise.all([
    call("root-cause", values),
    call("timeline", { name: values.name }),
  ]);
  const all = happenings(found.candidates, past);
  const read = `${count(found.total, "candidate")}, from ${count(found.upstream, "asset")} upstream, ${count(found.commits, "commit")}, ${count(found.runs, "run")} and ${count(found.profiled, "profiled table")}.`;
  return [
    panel(
      ["Time line ", h("span", "dim", "in order, not to scale")],
      all.length > 0 && timeline(all),
      h("p", "dim", read),
    ),
    found.candidates.map(candidate),
    found.total > found.candidates.length &&
      h(
        "a",
        { class: "button", href: altered({ limit: values.limit + STEP }) },
        `Show more (${number(found.total - found.candidates.length)} left)`,
      ),
    found.total === 0 && empty("No candidate was found", "That does not prove the number right."),
    panel("Known already", earlier(found.earlier_findings)),
    notes([...found.notes, ...past.notes]),
  ];
}

/** @type {View} */
export async function causesView(query) {
  const name = query.get("name") ?? "";
  const symptom = query.get("symptom") ?? "wrong";
  const since = query.get("since") ?? "";
  const limit = Number(query.get("limit")) || STEP;
  return [
    heading(
      "Root cause",
      "What changed upstream of a number that looks wrong, likeliest first.",
      tabsById(name, "causes"),
    ),
    form(
      "causes",
      "Find causes",
      field(
        "What looks wrong",
        nameInput("name", name, "A dashboard, metric, model or column", SUBJECTS),
      ),
      field("Symptom", choice("symptom", SYMPTOMS, symptom)),
      field(
        "Since",
        h("input", {
          type: "text",
          name: "since",
          value: since,
          placeholder: "2w, a date or a commit",
        }),
      ),
    ),
    name &&
      later(
        diagnosis({ name, symptom, since, limit }),
        "Comparing up to 100 commits. On a large project the first time takes minutes; a nearer Since is quicker.",
      ),
  ];
}
