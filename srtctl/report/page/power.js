const covers = (span, time) => span.start <= time && time <= span.end;
const gapsOf = (power, trace) => power.gaps.filter((gap) => gap.host === trace.host && gap.role === trace.role);

/** A trace at each of the rising `times`; null where it has no samples. */
function resample(trace, gaps, times) {
  let next = 0;
  return times.map((time) => {
    while (next < trace.times.length && trace.times[next] < time) next++;
    if (trace.times[next] === time) return trace.watts[next];
    if (next === 0 || next === trace.times.length || gaps.some((gap) => covers(gap, time))) return null;
    const share = (time - trace.times[next - 1]) / (trace.times[next] - trace.times[next - 1]);
    return trace.watts[next - 1] + share * (trace.watts[next] - trace.watts[next - 1]);
  });
}

/** The sum of some traces, which is unknown wherever one of them is. */
function summed(power, traces) {
  const gaps = traces.map((trace) => gapsOf(power, trace));
  const times = [...traces[0].times, ...gaps.flat().map((gap) => (gap.start + gap.end) / 2)].sort((a, b) => a - b);
  const columns = traces.map((trace, index) => resample(trace, gaps[index], times));
  return times.map((x, at) => ({
    x,
    y: columns.some((column) => column[at] === null) ? null : columns.reduce((sum, column) => sum + column[at], 0),
  }));
}

function powerLines(power, view) {
  const byHost = view === "host";
  const groups = byHost
    ? power.traces.map((trace) => [trace])
    : distinct(power.traces.map((trace) => trace.role)).map((role) =>
        power.traces.filter((trace) => trace.role === role),
      );
  return groups.map((traces, index) => {
    const { host, role } = traces[0];
    const devices = traces.reduce((sum, trace) => sum + trace.devices, 0);
    const label = byHost ? `${shortened(host, 24)} ${role}` : `${role}, ${countOf(devices, role === "cpu" ? "socket" : "GPU")}`;
    const tint = byHost ? `hsl(${(index * 137.5) % 360} 60% 48%)` : roleColour(role);
    return line(label, tint, summed(power, traces), {
      borderWidth: byHost ? 1 : 1.75,
      pointRadius: 0,
    });
  });
}

/** Shades the windows and gaps behind the lines, and marks throttling along the top. */
function powerMarks(power) {
  return {
    beforeDatasetsDraw({ ctx, chartArea, scales }) {
      const band = (span, tint, height) => {
        const [left, right] = [span.start, span.end].map((time) => scales.x.getPixelForValue(time));
        ctx.fillStyle = tint;
        ctx.fillRect(left, chartArea.top, Math.max(right - left - 1, 2), height);
        return [left, right];
      };
      const [windowTint, gapTint, throttledTint] = ["window", "gap", "throttled"].map(colour);
      ctx.save();
      ctx.font = "11px system-ui, sans-serif";
      ctx.textAlign = "center";
      for (const span of power.windows) {
        const [left, right] = band(span, windowTint, chartArea.height);
        ctx.fillStyle = colour("quiet");
        if (ctx.measureText(span.label).width < right - left)
          ctx.fillText(span.label, (left + right) / 2, chartArea.top + 17);
      }
      for (const span of power.gaps) band(span, gapTint, chartArea.height);
      for (const span of power.throttling) band(span, throttledTint, 5);
      ctx.restore();
    },
  };
}

function whatHappenedAt(power, time) {
  const MOST_LINES = 6;
  const at = (spans, describe) => spans.filter((span) => covers(span, time)).map(describe);
  const lines = distinct([
    ...at(power.windows, (span) => `measuring ${span.point}`),
    ...at(power.gaps, (span) => `no samples from ${span.host}`),
    ...at(power.throttling, (span) => `${span.host} GPU ${span.gpu} throttled: ${span.reason}`),
  ]);
  return lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), `and ${lines.length - MOST_LINES} more`] : lines;
}

function drawPower(power, view) {
  const end = largest([...power.traces.map((trace) => trace.times.at(-1)), ...power.windows.map((span) => span.end)]);
  draw(
    "power",
    "line",
    powerLines(power, view),
    {
      parsing: false,
      interaction: NEAREST,
      scales: { x: timeAxis(end), y: axis("watts", { grace: "25%" }) },
      plugins: {
        legend: { maxHeight: 140 },
        tooltip: {
          callbacks: {
            title: ([{ raw }]) => duration(raw.x),
            label: ({ dataset, raw }) => `${dataset.label}: ${figure(raw.y)} W`,
            footer: ([{ raw }]) => whatHappenedAt(power, raw.x),
          },
        },
      },
    },
    [powerMarks(power)],
  );
}
