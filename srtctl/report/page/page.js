const report = JSON.parse(byId("data").textContent);
const jobs = report.jobs;
let chosen = jobs.find((job) => job.points.some((point) => point.valid)) ?? jobs[0];

/** Only points of one workload may share a Pareto front. */
function workloadOf(job, point) {
  const lengths = point.isl && point.osl && `${point.isl} in, ${point.osl} out`;
  return [job.model, point.benchmark !== "main" && point.benchmark, lengths, job.simulated && "simulated"].filter(Boolean).join(" · ");
}

const shownPointsOf = (job) => job.points.filter((point) => workloadOf(job, point) === byId("workload").value);
const bestOf = (points, key) => largest(points.filter((point) => point.valid).map((point) => point[key]));
const validShare = (points) => points.length && `${points.filter((point) => point.valid).length} of ${points.length}`;
const secondsOf = (job) => (job.started_at && job.ended_at ? job.ended_at - job.started_at : 0);

function statusOf(job) {
  const tone = { completed: "good", results: "quiet", unfinished: "warn", cancelled: "warn" }[job.status] ?? "bad";
  return element("span", tone, job.status + (job.simulated ? " (simulated)" : ""));
}

function showHeader() {
  document.title = byId("title").textContent = jobs.length === 1 ? nameOf(jobs[0]) : countOf(jobs.length, "job");
  const gpuHours = jobs.reduce(
    (sum, job) => sum + (job.simulated ? 0 : (job.allocated_gpus * secondsOf(job)) / 3600),
    0,
  );
  const latest = largest(jobs.map((job) => job.started_at));
  byId("subtitle").textContent = [
    ...distinct(jobs.map((job) => job.model)).slice(0, 3),
    distinct(jobs.map((job) => job.gpu_type))
      .filter(Boolean)
      .join(", "),
    gpuHours && `${figure(gpuHours)} GPU-hours`,
    latest && `${new Date(1000 * latest).toISOString().slice(0, 16).replace("T", " ")} UTC`,
    `srtctl ${report.srtctl}`,
  ]
    .filter(Boolean)
    .join(" · ");
  const simulated = jobs.filter((job) => job.simulated).length;
  byId("simulated").hidden = !simulated;
  byId("simulated").textContent =
    `${simulated === jobs.length ? "These figures are" : `${simulated} of these jobs were`} simulated; they say nothing about real hardware.`;
  byId("no-charts").hidden = Boolean(window.Chart);
}

function showOverview() {
  const view = { jobs: jobs.filter((job) => shownPointsOf(job).length), pointsOf: shownPointsOf, chosen, choose };
  const points = view.jobs.flatMap(shownPointsOf);
  const [throughput, unit] = points.some((point) => point.working_gpus)
    ? ["total_tokens_per_second_per_gpu", "total tokens/s per working GPU"]
    : ["total_tokens_per_second", "total tokens/s"];
  const best = (key) => bestOf(points, key) > 0 && `up to ${figure(bestOf(points, key))}`;
  const tiles = [
    [validShare(points), "points are valid"],
    [best(throughput), unit],
    [best("tokens_per_second_per_user"), "tokens/s per user"],
    [best("output_tokens_per_joule"), "output tokens per joule"],
  ].filter(([value]) => value);
  byId("tiles").replaceChildren(
    ...tiles.map(([value, label]) => element("div", "tile", element("b", "", value), element("span", "quiet", label))),
  );
  drawAgainstSpeed("pareto", unit, throughput, view);
  drawAgainstSpeed("energy", "output tokens per joule", "output_tokens_per_joule", view);
}

function showJobList() {
  const list = table(
    [
      { title: "Job", cell: (job) => job.id },
      { title: "Name", cell: nameOf },
      { title: "Status", cell: statusOf },
      { title: "GPUs", numeric: true, cell: (job) => job.allocated_gpus && String(job.allocated_gpus) },
      { title: "Valid points", numeric: true, cell: (job) => validShare(job.points) },
      {
        title: "Best tok/s/GPU",
        numeric: true,
        cell: (job) => figure(bestOf(job.points, "total_tokens_per_second_per_gpu")),
      },
      { title: "Took", numeric: true, cell: (job) => secondsOf(job) && duration(secondsOf(job)) },
      { title: "Cause", cell: (job) => job.cause?.summary },
    ],
    jobs,
  );
  const rows = [...list.tBodies[0].rows];
  rows.forEach((row, index) => {
    row.tabIndex = 0;
    row.onclick = () => choose(jobs[index]);
    row.onkeydown = (event) => event.key === "Enter" && row.click();
  });
  byId("filter").oninput = ({ target }) => {
    for (const row of rows) row.hidden = !row.textContent.toLowerCase().includes(target.value.toLowerCase());
  };
  byId("jobs").replaceChildren(list);
  byId("job-list").hidden = jobs.length === 1;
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
    title: report.headings[key][0].toUpperCase() + report.headings[key].slice(1),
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
  const lengths = (point) => `${point.isl}/${point.osl}`;
  const hasSeveralLengths = distinct(points.map(lengths)).length > 1;
  return table(
    [
      { title: "Benchmark", cell: (point) => point.benchmark !== "main" && point.benchmark },
      { title: "In/out", cell: (point) => hasSeveralLengths && point.isl && lengths(point) },
      { title: "Concurrency", numeric: true, cell: (point) => String(point.concurrency) },
      { title: "Repeat", numeric: true, cell: (point) => point.repeat > 1 && String(point.repeat) },
      number("output_tokens_per_second"),
      number("total_tokens_per_second_per_gpu"),
      number("tokens_per_second_per_user"),
      number("median_ttft_ms"),
      number("p99_ttft_ms"),
      number("median_tpot_ms"),
      number("gpu_watts"),
      number("cpu_watts"),
      number("output_tokens_per_joule"),
      { title: "Verdict", cell: verdict },
    ],
    points,
  );
}

function showJob() {
  const working = chosen.points[0]?.working_gpus;
  const facts = [
    working && `${working} working${chosen.allocated_gpus ? ` of ${chosen.allocated_gpus} allocated` : ""} GPUs`,
    ...distinct(chosen.points.map((point) => point.prompt_mode && `prompts: ${point.prompt_mode}`)),
    secondsOf(chosen) && duration(secondsOf(chosen)),
  ];
  const title =
    jobs.length === 1 || chosen.id === chosen.name ? `Job ${chosen.id}` : `Job ${chosen.id}: ${nameOf(chosen)}`;
  byId("job-title").replaceChildren(
    title,
    statusOf(chosen),
    element("span", "quiet", facts.filter(Boolean).join(" · ")),
  );
  byId("cause").replaceChildren(chosen.cause ? causeCard(chosen.cause) : "");
  byId("points").hidden = !chosen.points.length;
  byId("points").replaceChildren(pointsTable(chosen.points));
  const notes = chosen.points.flatMap((point) =>
    point.notes.map((note) => `At ${pointName(point)}: ${note}`),
  );
  byId("notes").replaceChildren(...[...chosen.warnings, ...notes].map((note) => element("p", "warn", note)));
  byId("jobs")
    .querySelectorAll("tbody tr")
    .forEach((row, index) => row.classList.toggle("chosen", jobs[index] === chosen));
  drawLatency(shownPointsOf(chosen), byId("latency-metric").value);
  drawPower(chosen.power, byId("power-view").value);
  drawStartup(chosen.startup);
}

function choose(job) {
  chosen = job;
  if (job.points.length && !shownPointsOf(job).length) byId("workload").value = workloadOf(job, job.points[0]);
  showOverview();
  showJob();
}

const workloads = distinct(jobs.flatMap((job) => job.points.map((point) => workloadOf(job, point))));
byId("workload").append(...workloads.map((workload) => new Option(workload, workload)));
byId("workload-choice").hidden = workloads.length < 2;
byId("workload").onchange = () => choose([chosen, ...jobs].find((job) => shownPointsOf(job).length));
byId("latency-metric").onchange = byId("power-view").onchange = showJob;
matchMedia("(prefers-color-scheme: dark)").onchange = () => choose(chosen);
showHeader();
showJobList();
choose(chosen);
