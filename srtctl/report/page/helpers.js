const byId = (id) => document.getElementById(id);

/** Strings among the children become text, never markup. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child));
  return made;
}

/** A column is {title, cell(item), numeric}. One that is empty in every row is left out. */
function table(columns, items) {
  const shown = columns.filter((column) => items.some((item) => column.cell(item)));
  const row = (tag, content) =>
    element("tr", "", ...shown.map((column) => element(tag, column.numeric && "number", content(column) || "–")));
  const body = element("tbody", "", ...items.map((item) => row("td", (column) => column.cell(item))));
  return element(
    "table",
    "",
    element(
      "thead",
      "",
      row("th", (column) => column.title),
    ),
    body,
  );
}

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const THREE_DIGITS = new Intl.NumberFormat("en-US", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });

function figure(value) {
  if (!Number.isFinite(value)) return "";
  return (Math.abs(value) >= 100 ? WHOLE : THREE_DIGITS).format(value);
}

function duration(seconds) {
  if (seconds < 60) return `${Number(seconds.toFixed(seconds < 1 ? 2 : 1))} s`;
  const [count, large, small] =
    seconds < 3600 ? [Math.round(seconds), "min", "s"] : [Math.round(seconds / 60), "h", "min"];
  return `${Math.floor(count / 60)} ${large}${count % 60 ? ` ${count % 60} ${small}` : ""}`;
}

const countOf = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const largest = (values) => values.reduce((most, value) => Math.max(most, value ?? -Infinity), -Infinity);
const distinct = (values) => [...new Set(values)];
const nameOf = (job) => (job.variant ? `${job.name}:${job.variant}` : job.name);
/** "concurrency 8", or as much of "long, concurrency 8, repeat 2" as tells the point from others. */
const pointName = ({ benchmark, concurrency, repeat }) =>
  [benchmark !== "main" && benchmark, `concurrency ${concurrency}`, repeat > 1 && `repeat ${repeat}`]
    .filter(Boolean)
    .join(", ");
const lengthsOf = (point) => point.isl && point.osl && `${point.isl}/${point.osl}`;
const bestOf = (points, key) => largest(points.filter((point) => point.valid).map((point) => point[key]));
const validShare = (points) => points.length && `${points.filter((point) => point.valid).length} of ${points.length}`;
const secondsOf = (job) => (job.started_at && job.ended_at ? job.ended_at - job.started_at : 0);

const REASONS = {
  client_lag: "the client could not keep up",
  failed_requests: "too many requests failed",
  not_measured: "it was not measured",
  prefix_cache: "prompts came from the prefix cache",
  prompt_length: "the server counted other prompt lengths",
  result_missing: "its result file is missing",
  result_unreadable: "its result file cannot be read",
  sample_gap_exceeded: "the power samples have a gap",
  stalled: "the server stalled",
  warmup_failed: "the warm-up failed",
};
const verdictOf = (point) =>
  point.valid ? "valid" : `invalid: ${distinct(point.reasons.map((reason) => REASONS[reason] ?? reason)).join("; ")}`;

/** Variants of one recipe differ at the end of their names, so the middle is what goes. */
const shortened = (text, most) => (text.length <= most ? text : `${text.slice(0, most / 3)}…${text.slice((-2 * most) / 3)}`);
/** A canvas does not wrap its tooltips. */
const wrapped = (text) => text.match(/\S.{0,43}(?=\s|$)|\S{1,44}/g) ?? [];

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const seriesColours = () => colour("series").split(" ");

function roleColour(role) {
  const place = { prefill: 1, decode: 0, agg: 0, cpu: 2, frontend: 3, proxy: 3, exporter: 5, service: 2 }[role];
  return seriesColours()[place] ?? colour("faint");
}
