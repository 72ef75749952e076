/** Replaces the chart on a canvas. Its figure is hidden if there is nothing to draw. */
function draw(id, type, datasets, options, plugins = []) {
  const canvas = byId(id);
  canvas.closest("figure").hidden = !window.Chart || !datasets.some((dataset) => dataset.data.length);
  if (!window.Chart) return;
  Chart.getChart(canvas)?.destroy();
  if (canvas.closest("figure").hidden) return;
  Object.assign(Chart.defaults, {
    color: colour("quiet"),
    animation: false,
    maintainAspectRatio: false,
    locale: "en-US",
  });
  Chart.defaults.font.family = "system-ui, sans-serif";
  Object.assign(Chart.defaults.plugins.legend.labels, { boxWidth: 10, boxHeight: 10 });
  for (const scale of Object.values(options.scales)) {
    scale.grid = { color: colour("rule"), borderColor: colour("rule"), ...scale.grid };
  }
  new Chart(canvas, { type, data: { datasets }, options, plugins });
}

const axis = (text, more) => ({ type: "linear", beginAtZero: true, title: { display: true, text }, ...more });
const line = (label, tint, data, more) => ({
  label,
  data,
  showLine: true,
  borderColor: tint,
  backgroundColor: tint,
  borderWidth: 2,
  ...more,
});
const NEAREST = { mode: "nearest", intersect: false };

function timeAxis(end) {
  const step =
    [0.1, 0.5, 1, 2, 5, 15, 30, 60, 120, 300, 600, 1800, 3600].find((s) => end / s <= 7) ??
    3600 * Math.ceil(end / 25200);
  const afterBuildTicks = (scale) => {
    scale.ticks = Array.from({ length: Math.floor(end / step) + 1 }, (_, index) => ({ value: index * step }));
  };
  return axis("time into the job", {
    min: 0,
    max: end,
    afterBuildTicks,
    ticks: { callback: duration, maxRotation: 0 },
  });
}

/** A line for each job: one of its figures against the speed that a user sees. */
function drawAgainstSpeed(id, title, key, front, view) {
  const tints = seriesColours();
  const isCrowded = view.jobs.length > tints.length;
  const datasets = view.jobs.flatMap((job, index) => {
    const places = view
      .pointsOf(job)
      .map((point) => ({ x: point.tokens_per_second_per_user, y: point[key], job, point }))
      .filter((place) => place.x != null && place.y != null);
    const isBackground = job.superseded || (isCrowded && job !== view.chosen);
    const tint = isBackground ? colour("faint") : tints[isCrowded ? 0 : index];
    const order = isBackground ? 2 : 0;
    const [good, bad] = [true, false].map((wanted) => places.filter((place) => place.point.valid === wanted));
    return [
      line(`${shortened(job.id, 9)} ${shortened(nameOf(job), 15)}`, tint, good, {
        order,
        showLine: !isBackground,
        borderWidth: job === view.chosen ? 3 : 1.5,
        pointStyle: ({ raw }) => (raw?.point.throttled ? "triangle" : "circle"),
        pointRadius: ({ raw }) => (isBackground ? 2 : 3.5) + (raw?.point.throttled ? 3 : 0),
        listed: !isBackground,
      }),
      line("invalid", colour("bad"), bad, {
        order,
        showLine: false,
        pointStyle: "crossRot",
        pointRadius: isBackground ? 3 : 5,
        borderWidth: 1.5,
      }),
    ];
  });
  const unbeaten = (front?.points ?? []).map((member) => {
    const isMember = (point) => point.valid && point.concurrency === member.concurrency && point.benchmark === member.benchmark;
    const job = view.jobs.find((job) => job.id === member.job && job.member === member.member && view.pointsOf(job).some(isMember));
    return { x: member.tokens_per_second_per_user, y: member[key], job, point: view.pointsOf(job).find(isMember) };
  });
  const dashes = { borderDash: [5, 4], borderWidth: 1.5, pointRadius: 6, backgroundColor: "transparent", order: 1 };
  datasets.push(line("Pareto front", colour("text"), unbeaten, dashes));

  draw(
    id,
    "scatter",
    datasets.filter((dataset) => dataset.data.length),
    {
      interaction: NEAREST,
      scales: { x: axis("tokens/s per user"), y: axis(title, { grace: "5%" }) },
      onClick(event, [hit], chart) {
        const place = hit && chart.data.datasets[hit.datasetIndex].data[hit.index];
        // Choosing a job replaces this chart, which must first finish with the event.
        if (place) setTimeout(() => view.reveal(place.job, place.point));
      },
      plugins: {
        legend: {
          display: view.jobs.length > 1,
          labels: { filter: (item, data) => data.datasets[item.datasetIndex].listed },
        },
        tooltip: {
          displayColors: false,
          filter: (item, index) => index === 0,
          callbacks: {
            title: ([{ raw }]) => wrapped(`${nameOf(raw.job)}, ${pointName(raw.point)}`),
            label: ({ raw }) => [
              `${figure(raw.y)} ${title}`,
              `${figure(raw.x)} tokens/s per user`,
              ...wrapped(verdictOf(raw.point) + (raw.point.throttled ? ", throttled" : "")),
            ],
          },
        },
      },
    },
  );
}

function drawLatency(points, metric) {
  const datasets = ["median", "p90", "p99"].map((name, index) => {
    const places = points.map((point) => ({
      x: String(point.concurrency),
      y: point.latencies[`${name}_${metric}_ms`],
      point,
    }));
    return line(
      name,
      seriesColours()[index],
      places.filter((place) => place.y != null),
      {
        pointStyle: ({ raw }) => (raw?.point.valid === false ? "crossRot" : "circle"),
        pointRadius: ({ raw }) => (raw?.point.valid === false ? 6 : 3),
      },
    );
  });
  draw(
    "latency",
    "line",
    datasets.filter((dataset) => dataset.data.length),
    {
      interaction: { mode: "index", intersect: false },
      scales: { x: axis("concurrency", { type: "category" }), y: axis("ms") },
      plugins: {
        tooltip: {
          callbacks: {
            title: ([{ raw }]) => wrapped(`${pointName(raw.point)}, ${verdictOf(raw.point)}`),
            label: ({ dataset, raw }) => `${dataset.label}: ${figure(raw.y)} ms`,
          },
        },
      },
    },
  );
}

/** The requests that wait at each role, and how full its KV cache is. */
function drawEngineLoad(roles, power) {
  const datasets = Object.entries(roles).flatMap(([role, loads]) => [
    line(`waiting for ${role}`, roleColour(role), loads.map(([x, y]) => ({ x, y })), { pointRadius: 0, borderWidth: 1.5 }),
    line(`${role} KV cache`, roleColour(role), loads.map(([x, , y]) => ({ x, y })), {
      pointRadius: 0,
      borderWidth: 1,
      borderDash: [4, 3],
      yAxisID: "cache",
    }),
  ]);
  const scales = {
    x: timeAxis(largest(datasets.map(({ data }) => data.at(-1).x))),
    y: axis("waiting requests", { grace: "15%" }),
    cache: axis("KV cache in use, %", { position: "right", max: 100, grid: { display: false } }),
  };
  const tooltip = { callbacks: { title: ([{ raw }]) => duration(raw.x) } };
  draw("engine-load", "line", datasets, { parsing: false, interaction: NEAREST, scales, plugins: { tooltip } }, [
    powerMarks(power),
  ]);
}

function drawStartup(stretches) {
  const ROW_HEIGHT = 18;
  byId("startup").parentElement.style.height = `${60 + ROW_HEIGHT * stretches.length}px`;
  const bars = {
    data: stretches.map((stretch) => ({ x: [stretch.start, stretch.end], y: stretch.name, stretch })),
    backgroundColor: stretches.map((stretch) => (stretch.finished ? roleColour(stretch.kind) : colour("bad"))),
    minBarLength: 3,
    borderRadius: 2,
    borderSkipped: false,
  };
  const describe = ({ start, end, finished }) =>
    `${duration(end - start)} from ${duration(start)} on${finished ? "" : ", and never ready"}`;
  draw("startup", "bar", [bars], {
    indexAxis: "y",
    interaction: { ...NEAREST, axis: "y" },
    scales: {
      x: timeAxis(largest(stretches.map((stretch) => stretch.end))),
      y: { ticks: { autoSkip: false }, grid: { display: false } },
    },
    plugins: { legend: { display: false }, tooltip: { callbacks: { label: ({ raw }) => describe(raw.stretch) } } },
  });
}
