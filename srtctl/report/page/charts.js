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

/** The places that no other beats on both axes, from left to right. */
function paretoFront(places) {
  const front = [];
  for (const place of [...places].sort((a, b) => b.x - a.x || b.y - a.y)) {
    if (!front.length || place.y > front[0].y) front.unshift(place);
  }
  return front;
}

/** A line for each job: one of its figures against the speed that a user sees. */
function drawAgainstSpeed(id, title, key, view) {
  const tints = seriesColours();
  const isCrowded = view.jobs.length > tints.length;
  const valid = [];
  const datasets = view.jobs.flatMap((job, index) => {
    const places = view
      .pointsOf(job)
      .map((point) => ({ x: point.tokens_per_second_per_user, y: point[key], job, point }))
      .filter((place) => place.x != null && place.y != null);
    const isBackground = isCrowded && job !== view.chosen;
    const tint = isBackground ? colour("faint") : tints[isCrowded ? 0 : index];
    const order = isBackground ? 2 : 0;
    const [good, bad] = [true, false].map((wanted) => places.filter((place) => place.point.valid === wanted));
    valid.push(...good);
    return [
      line(nameOf(job), tint, good, {
        order,
        showLine: !isBackground,
        pointRadius: isBackground ? 2 : 3.5,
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
  const front = { borderDash: [5, 4], borderWidth: 1.5, pointRadius: 6, backgroundColor: "transparent", order: 1 };
  datasets.push(line("Pareto front", colour("text"), paretoFront(valid), front));

  draw(
    id,
    "scatter",
    datasets.filter((dataset) => dataset.data.length),
    {
      interaction: NEAREST,
      scales: { x: axis("tokens/s per user"), y: axis(title, { grace: "5%" }) },
      onClick(event, [hit], chart) {
        const job = hit && chart.data.datasets[hit.datasetIndex].data[hit.index].job;
        // Choosing a job replaces this chart, which must first finish with the event.
        if (job) setTimeout(() => view.choose(job));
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
            title: ([item]) => `${nameOf(item.raw.job)}, ${pointName(item.raw.point)}`,
            label: ({ raw }) => [
              `${figure(raw.y)} ${title}`,
              `${figure(raw.x)} tokens/s per user`,
              verdictOf(raw.point),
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
            title: ([{ raw }]) => `${pointName(raw.point)}, ${verdictOf(raw.point)}`,
            label: ({ dataset, raw }) => `${dataset.label}: ${figure(raw.y)} ms`,
          },
        },
      },
    },
  );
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
