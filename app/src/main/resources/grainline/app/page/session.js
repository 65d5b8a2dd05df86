// What the server offers this visitor, and how fresh its graph is.

import { here, href } from "./address.js";
import { call, forgetToken, hasToken, keepToken, Refusal, reason } from "./api.js";
import { fill, h } from "./dom.js";
import { button, callout, field, heading, message } from "./parts.js";
import { IS_SAVED, savedSite } from "./saved.js";
import { duration, moment } from "./words.js";

const POLL_MILLIS = 1000;

/** Says which revision is shown. */
export const stamp = h("div", "stamp");
/** Says so when the graph is old, or newer than the view. */
export const banner = h("div", { class: "banner", role: "status" });

/** Shown while a token is kept, so that another can be given. */
export const signOut = button("Sign out", () => {
  forgetToken();
  location.reload();
});
signOut.hidden = true;

/** @type {Answers["server"] | undefined} */
let about;
let heardAt = Date.now();
/** The server's count of refreshes when the view was asked for, and for the one that is in sight. */
let askedAt = 0;
let shownAt = 0;

/**
 * @param {Site["revision"]} revision
 * @param {string} mood
 * @param {string} text
 */
function showStamp(revision, mood, text) {
  fill(
    stamp,
    h("span", `named ${mood}`, text),
    h("span", { class: "mono", title: revision.head }, revision.head ?? revision.id),
  );
}

/**
 * A status is read aloud each time that it is written, so it is written only when it differs.
 * @param {HTMLElement | false} content
 */
function showBanner(content) {
  if (banner.textContent !== (content ? content.textContent : "")) {
    fill(banner, content);
  }
}

/** "Up to date" is said only of the view that is in sight. */
function showHealth() {
  if (about) {
    const { failure, refreshing, refreshes, revision } = about.health;
    if (failure || refreshing || refreshes !== shownAt) {
      showStamp(
        revision,
        "warn",
        failure ? "Out of date" : refreshing ? "Refreshing…" : "Files changed",
      );
    } else {
      showStamp(revision, "good", "Up to date");
    }
  }
}

async function hear() {
  const first = !about;
  try {
    about = await call("server");
  } catch (failure) {
    if (isSignedOut(failure)) {
      about = undefined;
      fill(stamp);
      showBanner(false);
    }
    throw failure;
  }
  heardAt = Date.now();
  shownAt = first ? about.health.refreshes : shownAt;
  showHealth();
  return about;
}

/** @param {unknown} failure */
function isSignedOut(failure) {
  return failure instanceof Refusal && failure.status === 401;
}

/** @param {Session | undefined} known What the view that has just come in sight was made with. */
export function markShown(known) {
  shownAt = known?.refreshes ?? shownAt;
  showHealth();
}

/**
 * Call this as a view is drawn.
 * @returns {Promise<Session>}
 */
export async function session() {
  if (IS_SAVED) {
    const site = await savedSite();
    showStamp(site.revision, "plain", `Saved ${moment(site.time)}`);
    return {
      workspace: site.workspace,
      hasModel: false,
      hasWarehouse: false,
      scopes: [],
      refreshes: 0,
    };
  }
  const { workspace, model, warehouse, scopes, health } = await hear();
  askedAt = health.refreshes;
  signOut.hidden = !hasToken();
  showBanner(trouble(health));
  return { workspace, hasModel: model, hasWarehouse: warehouse, scopes, refreshes: askedAt };
}

/** @param {Answers["server"]["health"]} health */
function trouble({ failure, age_seconds: age }) {
  return (
    failure !== undefined &&
    callout(
      "warn",
      h("strong", "", `This graph is ${duration(age)} old. `),
      "The last refresh failed: ",
      message(failure),
    )
  );
}

/** @param {unknown} failure */
function disconnected(failure) {
  if (about) {
    const age = about.health.age_seconds + (Date.now() - heardAt) / 1000;
    showStamp(about.health.revision, "bad", "Not connected");
    showBanner(
      callout(
        "bad",
        h("strong", "", `This view is at least ${duration(age)} old. `),
        message(reason(failure)),
      ),
    );
  }
}

/**
 * Keeps the stamp and the banner true.
 * @param {() => void} redraw
 * @param {() => boolean} follows Whether the view may be drawn anew without asking.
 */
export function watch(redraw, follows) {
  const poll = async () => {
    if (about && !document.hidden) {
      try {
        const { health } = await hear();
        const moved = health.refreshes !== askedAt;
        if (moved && follows()) {
          redraw();
        } else {
          showBanner(
            trouble(health) ||
              (moved &&
                callout("plain", "The files have changed. ", button("Show the new graph", redraw))),
          );
        }
      } catch (failure) {
        if (isSignedOut(failure)) {
          redraw();
        } else {
          disconnected(failure);
        }
      }
    }
    setTimeout(poll, POLL_MILLIS);
  };
  setTimeout(poll, POLL_MILLIS);
}

/**
 * What to show in the place of a view that failed.
 * @param {unknown} failure
 * @param {() => void} retry
 */
export function failed(failure, retry) {
  if (!isSignedOut(failure)) {
    const name = here().query.get("name");
    const search =
      name &&
      reason(failure).includes("`search`") &&
      h("a", { class: "button", href: href("search", { query: name }) }, `Search for ${name}`);
    return [heading("This cannot be shown", ""), callout("warn", message(reason(failure)), search)];
  }
  const input = h("input", {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    autocomplete: "off",
  });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    keepToken(input.value.trim());
    retry();
  };
  const send = h("button", { type: "submit", class: "button primary" }, "Sign in");
  return [
    heading("Sign in", "This server needs a token. It is kept until you close this tab."),
    hasToken() && callout("bad", "The server does not know that token."),
    h("form", { class: "form", onsubmit }, field("Token", input), send),
  ];
}
