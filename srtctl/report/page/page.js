const report = JSON.parse(byId("data").textContent);
const jobs = report.jobs;
const workloads = distinct(jobs.flatMap((job) => job.points.map((point) => point.workload)));

/** Recipes that shared a job have the same id, and so may jobs of different clusters. */
const keys = jobs.map((job, index) => (jobs.findIndex(({ id }) => id === job.id) === index ? job.id : `${job.id}~${index}`));
const keyOf = (job) => keys[jobs.indexOf(job)];

/** All that the reader has chosen stands in the address, so that it survives a reload, a link and the Back button. */
function readChoices() {
  const given = new URLSearchParams(location.hash.slice(1));
  const among = (name, values) => values.find((value) => value === given.get(name)) ?? values[0];
  const menu = (id) => [...byId(id).options].map((option) => option.value);
  const job =
    jobs[keys.indexOf(given.get("job"))] ?? jobs.find((one) => !one.superseded && one.points.some((point) => point.valid)) ?? jobs[0];
  return {
    job,
    workload: among("workload", [...job.points.map((point) => point.workload), ...workloads]),
    latency: among("latency", menu("latency-metric")),
    power: among("power", menu("power-view")),
    compared: ["base", "new"].map((side) => jobs[keys.indexOf(given.get(side))]).filter(Boolean),
  };
}

let choices;

function choose(changes) {
  const { job, workload, latency, power, compared } = { ...choices, ...changes };
  const given = new URLSearchParams({ job: keyOf(job), workload: workload ?? "", latency, power });
  compared.forEach((one, side) => given.set(["base", "new"][side], keyOf(one)));
  history.pushState(null, "", `#${given}`);
  show();
}

const shownPointsOf = (job) => job.points.filter((point) => point.workload === choices.workload);

function chooseJob(job) {
  choose({ job, workload: shownPointsOf(job).length ? choices.workload : (job.points[0]?.workload ?? choices.workload) });
}

/** The job of a point lies below the charts, out of sight on a small screen. */
function reveal(job, point) {
  chooseJob(job);
  byId("points").querySelector("tbody").rows[job.points.indexOf(point)].classList.add("chosen");
  byId("job").scrollIntoView();
}

function showHeader() {
  document.title = byId("title").textContent = jobs.length === 1 ? nameOf(jobs[0]) : countOf(jobs.length, "job");
  const allocations = jobs.filter((job) => !job.member || job.member.startsWith("1-"));
  const gpuHours = allocations.reduce(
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
  if (report.max_ttft_ms) byId("front-limit").textContent = ` for a median TTFT of at most ${report.max_ttft_ms} ms`;
  byId("no-charts").hidden = !report.lacks_chart_library;
}

function showOverview() {
  const view = { jobs: jobs.filter((job) => shownPointsOf(job).length), pointsOf: shownPointsOf, chosen: choices.job, reveal };
  const points = view.jobs.filter((job) => !job.superseded).flatMap(shownPointsOf);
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
  const shownOf = (fronts) => fronts.find((front) => front.workload === choices.workload);
  drawAgainstSpeed("pareto", unit, throughput, shownOf(report.fronts), view);
  drawAgainstSpeed("energy", "output tokens per joule", "output_tokens_per_joule", shownOf(report.energy_fronts), view);
}

const jobRows = () => [...byId("jobs").querySelectorAll("tbody tr")];

function compareBox(job) {
  const box = Object.assign(element("input"), { type: "checkbox", ariaLabel: `Compare job ${job.id}` });
  box.onclick = (event) => {
    event.stopPropagation();
    const others = choices.compared.filter((one) => one !== job);
    choose({ compared: box.checked ? [...others.slice(0, 1), job] : others });
    if (choices.compared.length === 2) byId("comparison").scrollIntoView({ block: "nearest" });
  };
  return box;
}

function filterJobs() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  for (const row of jobRows()) {
    const text = [...row.cells].map((cell) => cell.textContent.toLowerCase()).join(" ");
    row.hidden = !words.every((word) => text.includes(word));
  }
}

let listedWorkload = null;

/** The rows are made anew only for another workload, so that the one in focus stays so. */
function showJobList() {
  if (listedWorkload !== choices.workload) byId("jobs").replaceChildren(jobsTable(shownPointsOf, compareBox));
  listedWorkload = choices.workload;
  jobRows().forEach((row, index) => {
    row.tabIndex = 0;
    row.classList.toggle("chosen", jobs[index] === choices.job);
    row.querySelector("input").checked = choices.compared.includes(jobs[index]);
    row.onclick = () => {
      chooseJob(jobs[index]);
      jobRows()[index].focus({ preventScroll: true });
    };
    row.onkeydown = (event) => {
      if (event.key === "Enter") row.click();
    };
  });
  filterJobs();
  byId("job-list").hidden = jobs.length === 1;
}

function showJob(chosen) {
  const working = chosen.points[0]?.working_gpus;
  const facts = [
    working && `${working} working${chosen.allocated_gpus ? ` of ${chosen.allocated_gpus} allocated` : ""} GPUs`,
    chosen.topology,
    chosen.kernel_cache && `kernel cache: ${chosen.kernel_cache}`,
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
  const findings = chosen.benchmarks.flatMap(({ type, finding }) => (finding ? `${type === "sa-bench" ? "Search" : "Scores"}: ${finding}` : []));
  byId("notes").replaceChildren(...[...findings, ...chosen.warnings, ...notes].map((note) => element("p", "warn", note)));
  const repeated = chosen.means.filter((mean) => mean.runs > 1);
  byId("means").hidden = !repeated.length;
  byId("means").replaceChildren(meansTable(repeated));
  byId("gpu-hours").hidden = !Object.values(chosen.gpu_hours ?? {}).some(Boolean);
  byId("gpu-hours").replaceChildren(gpuHoursTable(chosen));
  byId("settings").replaceChildren(settingsTable(settingsOf(chosen).keys(), [chosen]));
  drawLatency(shownPointsOf(chosen), choices.latency);
  drawPower(chosen.power, choices.power);
  drawEngineLoad(chosen.engine_load, chosen.power);
  drawStartup(chosen.startup);
}

function show() {
  choices = readChoices();
  byId("workload").value = choices.workload;
  byId("latency-metric").value = choices.latency;
  byId("power-view").value = choices.power;
  showOverview();
  showJobList();
  showComparison(choices.compared);
  showJob(choices.job);
}

byId("workload").append(...workloads.map((workload) => new Option(workload, workload)));
byId("workload-choice").hidden = workloads.length < 2;
byId("workload").onchange = ({ target: { value: workload } }) =>
  choose({ workload, job: [choices.job, ...jobs].find((job) => job.points.some((point) => point.workload === workload)) });
byId("latency-metric").onchange = ({ target }) => choose({ latency: target.value });
byId("power-view").onchange = ({ target }) => choose({ power: target.value });
byId("filter").oninput = filterJobs;
byId("csv").href = URL.createObjectURL(new Blob([report.csv], { type: "text/csv" }));
matchMedia("(prefers-color-scheme: dark)").onchange = window.onpopstate = show;
showHeader();
show();
