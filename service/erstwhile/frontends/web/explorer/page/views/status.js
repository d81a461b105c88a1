// The state of indexing, the jobs and the mirror. It is always of now.

import { h } from "../dom.js";
import { tag, withCode } from "../parts.js";
import { ago, counted } from "../words.js";

export function status(health, { now, scope, notices }) {
  const behind = health.notes_to_index + health.notes_awaiting_model;
  const standing = !health.indexed_at ? "Under way" : notices.length ? tag("incomplete", "warn") : "Up to date";
  const failed = health.jobs.filter((job) => job.failed).length;
  return h("div.status",
    row("Index", behind ? tag(`${counted(behind, "note")} to read`, "warn") : standing,
      `${counted(health.notes, "note")}, ${counted(health.revisions, "revision")}`),
    row("Problems", health.problem_count ? tag(String(health.problem_count), "warn") : "None", "", problems(health)),
    row("Jobs", failed ? tag(`${failed} failed`, "warn") : `${health.jobs.filter((job) => job.next_run).length} scheduled`, "",
      h("ul.rows", health.jobs.map((each) => job(each, now)))),
    row("Mirror", ...(scope ? ["Not shown for one scope"] : mirror(health.mirror, now))),
    health.llm && row("LLM", health.llm.last_error ? tag("failing", "warn") : `${counted(health.llm.queued, "chunk")} queued`, health.llm.last_error));
}

function row(label, value, remark, details) {
  const line = [h("span.muted", label), h("span", value, remark && h("span.muted.fine", ` · ${remark}`))];
  return details ? h("details", h("summary.line", line), details) : h("div.line", line);
}

const problems = ({ problems, problem_count }) =>
  problem_count > 0 && h("ul.rows",
    problems.map(({ path, line, message, remedy }) =>
      h("li.fine", h("p.path", `${path}:${line}`), h("p", withCode(message)), h("p.muted", withCode(remedy)))),
    problem_count > problems.length && h("li.fine", withCode("`erstwhile doctor` lists the rest.")));

const job = ({ name, last_run, next_run, failed, result }, now) =>
  h("li.fine",
    h("p", h("span.strong", name), " ", failed && tag("failed", "warn"), " ",
      h("span.muted", last_run ? ago(last_run, now) : next_run ? "not run yet" : "off")),
    result && h("p.muted", withCode(result)));

function mirror(state, now) {
  if (!state) return ["Not in use"];
  const synced = state.synced_at ? `synced ${ago(state.synced_at, now)}` : "never synced";
  if (state.last_error) return [tag("failing", "warn"), `${synced}. ${state.last_error}`];
  const lag = state.notes_behind ? `${counted(state.notes_behind, "note")} behind` : "needs a sync";
  return [state.in_step ? "In step" : tag(lag, "warn"), synced];
}
