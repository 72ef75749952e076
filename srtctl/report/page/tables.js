function statusOf(job) {
  const tone = { completed: "good", results: "quiet", unfinished: "warn", cancelled: "warn" }[job.status] ?? "bad";
  return element("span", tone, [job.status, job.simulated && "(simulated)", job.superseded && "(superseded)"].filter(Boolean).join(" "));
}

function headingOf(key) {
  const { heading } = report.metrics[key];
  return heading[0].toUpperCase() + heading.slice(1);
}

/** `shownPointsOf` gives a job's points in the workload that is shown. Jobs of other lengths get no figure to rank by. */
function jobsTable(shownPointsOf, compareBox) {
  return table(
    [
      { title: "Compare", cell: compareBox },
      { title: "Job", cell: (job) => job.id },
      { title: "Name", cell: nameOf },
      { title: "Status", cell: statusOf },
      { title: "In/out", cell: (job) => distinct(job.points.map(lengthsOf)).filter(Boolean).join(", ") },
      { title: "GPUs", numeric: true, cell: (job) => job.allocated_gpus && String(job.allocated_gpus) },
      { title: "Valid points", numeric: true, cell: (job) => validShare(job.points) },
      {
        title: "Best tok/s/GPU",
        numeric: true,
        cell: (job) => figure(bestOf(shownPointsOf(job), "total_tokens_per_second_per_gpu")),
      },
      { title: "Clocks", cell: (job) => job.points.some((point) => point.throttled) && element("span", "warn", "throttled") },
      { title: "Took", numeric: true, cell: (job) => secondsOf(job) && duration(secondsOf(job)) },
      { title: "Cause", cell: (job) => job.cause && `${job.cause.summary} [${job.cause.kind}]` },
    ],
    jobs,
  );
}

function causeCard(cause) {
  const advice = { never: "will not help", elsewhere: "may help on other nodes", as_is: "may help" }[cause.retry];
  const where = [
    cause.kind,
    cause.phase,
    cause.step,
    cause.node,
    cause.log && `logs/${cause.log}`,
    `a retry ${advice}`,
  ];
  return element(
    "div",
    "cause",
    element("b", "", cause.summary),
    element("p", "quiet", where.filter(Boolean).join(" · ")),
    cause.help && element("p", "", cause.help),
    cause.evidence && element("pre", "bad", cause.evidence),
    cause.log_tail.length && element("pre", "", cause.log_tail.join("\n")),
  );
}

function pointsTable(points) {
  const number = (key) => ({
    title: headingOf(key),
    numeric: true,
    cell: (point) => figure(point[key] ?? point.latencies[key]),
  });
  const verdict = (point) =>
    element(
      "span",
      point.valid ? "good" : "bad",
      verdictOf(point),
      point.throttled && element("span", "warn", ", throttled"),
    );
  return table(
    [
      { title: "Benchmark", cell: (point) => point.benchmark !== "main" && point.benchmark },
      { title: "In/out", cell: lengthsOf },
      { title: "Concurrency", numeric: true, cell: (point) => String(point.concurrency) },
      { title: "Repeat", numeric: true, cell: (point) => point.repeat > 1 && String(point.repeat) },
      number("output_tokens_per_second"),
      number("total_tokens_per_second_per_gpu"),
      number("tokens_per_second_per_user"),
      number("median_ttft_ms"),
      number("p99_ttft_ms"),
      number("median_tpot_ms"),
      number("request_goodput"),
      { title: "Attainment", numeric: true, cell: ({ attainment }) => attainment != null && `${figure(100 * attainment)} %` },
      number("gpu_watts"),
      number("cpu_watts"),
      number("output_tokens_per_joule"),
      { title: "Limit", cell: (point) => point.bottleneck },
      { title: "Verdict", cell: verdict },
    ],
    points,
  );
}

const withMargin = (known) => known && figure(known.mean) + (known.margin == null ? "" : ` ± ${figure(known.margin)}`);
const judgedMetrics = () => Object.keys(report.metrics).filter((key) => report.metrics[key].direction);

function gpuHoursTable(job) {
  const uses = Object.entries(job.gpu_hours ?? {}).filter(([, hours]) => hours > 0);
  const total = uses.reduce((sum, [, hours]) => sum + hours, 0);
  return table(
    [
      {
        title: job.member ? "Where the time of the whole shared job went" : "Where the time went",
        cell: ([use]) => use.replace("warm_up", "warm-up").replace("_", " "),
      },
      { title: "GPU-hours", numeric: true, cell: ([, hours]) => hours.toFixed(2) },
      { title: "Share", numeric: true, cell: ([, hours]) => `${((100 * hours) / total).toFixed(0)} %` },
    ],
    uses,
  );
}

function meansTable(means) {
  return table(
    [
      { title: "Means with 95 % intervals", cell: pointName },
      { title: "Runs", numeric: true, cell: (mean) => String(mean.runs) },
      ...judgedMetrics().map((key) => ({ title: headingOf(key), numeric: true, cell: (mean) => withMargin(mean.figures?.[key]) })),
    ],
    means,
  );
}

const settingsOf = (job) => new Map(Object.entries({ ...report.settings, ...job.settings }));
const settingText = (value) => (value === undefined ? "(absent)" : value || "(set)");

/** The given settings, with a column for each of `owners`. */
function settingsTable(names, owners) {
  const columns = owners.map((job) => {
    const settings = settingsOf(job);
    return { title: `Job ${job.id}`, cell: (name) => settingText(settings.get(name)) };
  });
  return table([{ title: "Setting", cell: (name) => name }, ...columns], [...names].sort());
}
