/** The concurrencies that both jobs measured validly, with the same lengths. */
function matchedMeans(base, next) {
  const keyOf = (job, mean) => {
    const point = job.points.find((one) => one.benchmark === mean.benchmark && one.workload === mean.workload);
    return [lengthsOf(point), pointName(mean)].filter(Boolean).join(" at ");
  };
  const [before, after] = [base, next].map((job) => new Map(job.means.map((mean) => [keyOf(job, mean), mean])));
  return {
    pairs: [...before].filter(([key]) => after.has(key)).map(([key, mean]) => ({ key, base: mean, next: after.get(key) })),
    unmatched: distinct([...before.keys(), ...after.keys()]).filter((key) => !before.has(key) || !after.has(key)),
  };
}

function changeCell(pair, key) {
  const [before, after] = [pair.base.figures?.[key], pair.next.figures?.[key]];
  if (!before?.mean || !after) return "";
  const percent = (100 * (after.mean - before.mean)) / before.mean;
  const tone = Math.abs(percent) < 0.05 ? "quiet" : percent * report.metrics[key].direction > 0 ? "good" : "bad";
  const change = element("span", tone, `${percent > 0 ? "+" : ""}${percent.toFixed(1)} %`);
  return element("span", "", `${withMargin(before)} → ${withMargin(after)} `, change);
}

function comparisonWarnings(base, next, unmatched) {
  const differing = (what, valuesOf) => {
    const [before, after] = [base, next].map((job) => distinct(valuesOf(job)).filter(Boolean).join(", "));
    return before && after && before !== after && `The jobs used different ${what}: ${before}, and ${after}.`;
  };
  return [
    "Each side is one start of the server, so the noise between starts is unknown. `srtctl ab` measures it.",
    unmatched.length && `Not compared, since only one job has them as valid points: ${unmatched.join("; ")}.`,
    differing("clients", (job) => job.points.map((point) => point.client)),
    differing("prompt modes", (job) => job.points.map((point) => point.prompt_mode)),
    differing("models", (job) => [job.model]),
    ...[base, next].flatMap((job) => [
      job.simulated && `Job ${job.id} is simulated.`,
      job.points.some((point) => point.throttled) && `A GPU of job ${job.id} was throttled.`,
      ...job.points.flatMap((point) => point.notes.map((note) => `Job ${job.id}, ${pointName(point)}: ${note}`)),
    ]),
  ].filter(Boolean);
}

function showComparison([base, next]) {
  byId("comparison").hidden = !next;
  if (!next) return;
  const { pairs, unmatched } = matchedMeans(base, next);
  const [before, after] = [base, next].map(settingsOf);
  const differing = distinct([...before.keys(), ...after.keys()]).filter((name) => before.get(name) !== after.get(name));
  const changes = judgedMetrics().map((key) => ({ title: headingOf(key), numeric: true, cell: (pair) => changeCell(pair, key) }));
  byId("comparison-title").textContent = `From job ${base.id}, ${nameOf(base)}, to job ${next.id}, ${nameOf(next)}`;
  byId("changes").replaceChildren(
    pairs.length ? table([{ title: "Point", cell: (pair) => pair.key }, ...changes], pairs) : element("p", "", "The jobs have no valid point in common."),
  );
  byId("differences").replaceChildren(
    differing.length ? settingsTable(differing, [base, next]) : element("p", "", "No setting differs."),
  );
  byId("comparison-notes").replaceChildren(...comparisonWarnings(base, next, unmatched).map((text) => element("p", "warn", text)));
}
