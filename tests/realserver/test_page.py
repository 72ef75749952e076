"""The report in Chromium. With SCREENSHOTS set to a folder, each test leaves pictures there."""

import base64
import json
import os
import shutil
import tempfile
import unittest
from pathlib import Path

from made_jobs import make_job
from support import eventually, fetch, srtctl, start_server

OFFLINE = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --hide-scrollbars"
).split()
CHARTS = ["pareto", "energy", "latency", "power", "engine-load", "startup"]


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        driver = start_server(cls, ["chromedriver", "--port={port}"], "/status")
        flags = OFFLINE + (["--no-sandbox"] if os.geteuid() == 0 else [])
        wanted = {
            "goog:chromeOptions": {"binary": shutil.which("chromium"), "args": flags},
            "goog:loggingPrefs": {"browser": "WARNING"},
        }
        session = json.loads(fetch(driver + "/session", {"capabilities": {"alwaysMatch": wanted}}))["value"]
        cls.session = f"{driver}/session/{session['sessionId']}"
        cls.addClassCleanup(fetch, cls.session, method="DELETE")

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def tearDown(self):
        self.assertEqual(self.call("se/log", type="browser"), [], "the page failed, or tried the network")

    def call(self, path, **body):
        return json.loads(fetch(f"{self.session}/{path}", body))["value"]

    def devtools(self, command, **params):
        return self.call("goog/cdp/execute", cmd=command, params=params)

    def value(self, expression):
        return self.call("execute/sync", script=f"return {expression}", args=[])

    def show(self, scheme="light", width=1280, height=720):
        self.devtools("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.devtools(
            "Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False
        )

    def open_report(self):
        page = self.folder / "page.html"
        self.assertEqual(srtctl("report", self.folder, "-o", page).returncode, 0)
        self.show()
        self.call("url", url=page.as_uri())
        self.assertLessEqual(self.value("document.documentElement.scrollWidth"), 1280, "it fits a laptop's screen")
        return page

    def drawn_charts(self):
        return self.value("[...document.querySelectorAll('canvas')].filter(c => Chart.getChart(c)).map(c => c.id)")

    def hover(self, chart, x, y):
        """The tooltip at a place given in the chart's units."""
        self.value(f"byId('{chart}').scrollIntoView()")
        found = f"Chart.getChart('{chart}')"
        left, top = self.value(f"(({{x, y}}) => [x, y])(byId('{chart}').getBoundingClientRect())")
        left += self.value(f"{found}.scales.x.getPixelForValue({x})")
        top += self.value(f"{found}.scales.y.getPixelForValue({y})")
        self.pointer = {"x": left, "y": top}
        self.devtools("Input.dispatchMouseEvent", type="mouseMoved", **self.pointer)
        lines = "t => t.opacity && [...t.title, ...t.body.flatMap(part => part.lines), ...t.footer].join('|')"
        return eventually(lambda: self.value(f"({lines})({found}.tooltip)"), 20)

    def choose(self, select, value):
        self.value(f"(byId('{select}').value = '{value}', byId('{select}').dispatchEvent(new Event('change')))")

    def take_pictures(self, name):
        for scheme in ("light", "dark") if "SCREENSHOTS" in os.environ else ():
            self.show(scheme, height=self.value("document.documentElement.scrollHeight"))
            self.call(
                "execute/async", script="requestAnimationFrame(() => requestAnimationFrame(arguments[0]))", args=[]
            )
            picture = self.devtools("Page.captureScreenshot")["data"]
            Path(os.environ["SCREENSHOTS"], f"{name}-{scheme}.png").write_bytes(base64.b64decode(picture))

    def test_72_gpus_for_an_hour(self):
        make_job(self.folder / "4711", "6p1d-dep48", nodes=18, seconds=3600, troubled=True)
        self.assertLess(self.open_report().stat().st_size, 1_000_000)
        self.take_pictures("job")
        self.show()
        self.assertEqual(self.drawn_charts(), CHARTS)
        self.assertIn("simulated", self.value("byId('simulated').innerText"))
        self.assertIn("invalid: the power samples have a gap", self.value("byId('points').innerText"))
        self.assertRegex(self.hover("power", 3400, 43000), "decode, 48 GPUs.*concurrency 2304.*node17 GPU 2 throttled")
        eventually(lambda: "no samples from node00" in self.hover("power", 1790, 32000), 20)
        self.choose("power-view", "host")
        hosts = self.value("Chart.getChart('power').legend.legendItems.map(item => item.text)")
        self.assertEqual((len(hosts), hosts[17]), (18, "node17 decode"))
        self.assertIn("8192/1024", self.value("byId('points').innerText"))
        self.assertEqual(self.value("jobs[0].startup.filter(step => !step.finished)"), [])
        self.take_pictures("hosts")

    def test_200_jobs(self):
        for number in range(200):
            make_job(self.folder / str(5000 + number), f"recipe-{number}", 2, 900, troubled=number % 17 == 5)
        self.assertLess(self.open_report().stat().st_size, 5_000_000)
        self.assertEqual(self.drawn_charts(), CHARTS)
        points = self.value("jobs.flatMap(job => job.points).filter(point => point.valid)")
        places = [(point["tokens_per_second_per_user"], point["total_tokens_per_second_per_gpu"]) for point in points]
        unbeaten = [(x, y) for x, y in places if not any(a >= x and b >= y and (a, b) != (x, y) for a, b in places)]
        front = self.value("Chart.getChart('pareto').data.datasets.at(-1).data.map(({x, y}) => [x, y])")
        self.assertEqual(list(map(tuple, front)), sorted(unbeaten))
        self.take_pictures("sweep")
        self.assertRegex(self.hover("pareto", *front[0]), r"recipe-\d+, concurrency 256.*per working GPU")

        self.value(
            "(byId('filter').value = 'FAILED invalid-points ', byId('filter').dispatchEvent(new Event('input')))"
        )
        self.assertEqual(self.value("document.querySelectorAll('#jobs tbody tr:not([hidden])').length"), 12)
        self.value("document.querySelector('#jobs tbody tr:not([hidden])').click()")
        self.assertIn("cannot be published", self.value("byId('cause').innerText"))

    def open_few_jobs(self, count=3):
        for number in range(count):
            name = f"deepseek-r1-fp4-gb300-dynamo-sglang-8k1k-max-throughput-{number + 1}p1d-dep32-mtp3"
            make_job(self.folder / str(4700 + number), name, 3 + number % 3, 900, troubled=number == 1)
        return self.open_report()

    def test_two_chosen_jobs_show_their_changes_and_the_settings_that_differ(self):
        make_job(self.folder / "1", "old", 3, 900)
        make_job(self.folder / "2", "new", 3, 900, troubled=True)
        self.open_report()
        self.value("document.querySelectorAll('#jobs input').forEach(box => box.click())")
        theirs = json.loads(srtctl("compare", self.folder / "1", self.folder / "2", "--json").stdout)
        percent = theirs["points"][0]["changes"]["output_tokens_per_second"]["percent"]
        self.assertRegex(self.value("byId('changes').innerText"), f"concurrency 3.*{abs(percent):.1f} %")
        self.assertRegex(self.value("byId('differences').innerText"), r"decode --tag\s+old\s+new")
        self.assertIn("A GPU of job 2 was throttled", self.value("byId('comparison-notes').innerText"))
        self.take_pictures("comparison")

    def test_choices_survive_a_reload_and_the_back_button(self):
        self.open_few_jobs()
        self.value("jobRows()[2].click()")
        self.choose("latency-metric", "tpot")
        shown = "[byId('job-title').innerText.slice(0, 8), byId('latency-metric').value, choices.latency]"
        self.call("refresh")
        self.assertEqual(self.value(shown), ["Job 4702", "tpot", "tpot"])
        self.call("back")
        self.assertEqual(self.value(shown), ["Job 4702", "ttft", "ttft"])

    def test_a_row_swallows_no_key_and_the_table_can_be_downloaded(self):
        self.open_few_jobs()
        key = "new KeyboardEvent('keydown', {key: 'c', ctrlKey: true, cancelable: true})"
        self.assertTrue(self.value(f"jobRows()[0].dispatchEvent({key})"))
        self.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.folder / "saved"))
        self.value("byId('csv').click()")
        saved = self.folder / "saved/report.csv"
        eventually(saved.exists, 20)
        self.assertEqual(saved.read_text(), srtctl("report", self.folder, "--csv").stdout)

    def test_eight_long_names_leave_room_and_a_click_on_a_point_shows_its_job(self):
        self.open_few_jobs(8)
        self.take_pictures("long-names")
        self.show()
        self.assertGreater(self.value("Chart.getChart('pareto').chartArea.height"), 180)
        self.assertIn("throttled", self.value("jobRows()[1].innerText"))
        place = self.value("(({x, y}) => [x, y])(Chart.getChart('pareto').data.datasets.at(-1).data[0])")
        self.hover("pareto", *place)
        tooltip = self.value("(({x, width}) => [x, x + width])(Chart.getChart('pareto').tooltip)")
        self.assertTrue(0 <= tooltip[0] < tooltip[1] <= self.value("Chart.getChart('pareto').width"))
        for action in ("mousePressed", "mouseReleased"):
            self.devtools("Input.dispatchMouseEvent", type=action, button="left", clickCount=1, **self.pointer)
        row = "document.querySelector('#points tr.chosen')?.getBoundingClientRect().bottom"
        self.assertLess(eventually(lambda: self.value(row), 20), 720)

    def test_a_few_jobs_follow_the_colour_scheme(self):
        for number, nodes in enumerate((3, 6, 9, 12)):
            make_job(self.folder / str(4700 + number), f"{nodes // 3}p1d-{4 * nodes}gpu", nodes, 2400, number == 0)
        self.open_report()
        light = self.value("Chart.defaults.color")
        self.show("dark")
        eventually(lambda: self.value("Chart.defaults.color") != light, 20)
        self.assertEqual(self.value("getComputedStyle(document.body).backgroundColor"), "rgb(16, 19, 24)")
        self.take_pictures("few")

    def test_scores_and_searches_are_named_as_such(self):
        make_job(self.folder / "1", "recipe", 2, 900)
        found = [{"type": "eval", "finding": "gsm8k 0.9"}, {"type": "sa-bench", "finding": "the highest is 8"}]
        (self.folder / "1/verdict.json").write_text(json.dumps({"format": 1, "status": "failed", "benchmarks": found}))
        self.open_report()
        self.assertRegex(self.value("byId('notes').innerText"), r"Scores: gsm8k 0.9\s+Search: the highest is 8")

    def test_names_and_log_lines_stay_text(self):
        markup = '</script><!-- <b id="made">{page}</b> & "more"'
        make_job(self.folder / "1", markup, 2, 900)
        cause = {"summary": markup, "evidence": markup, "log_tail": [markup]}
        (self.folder / "1/verdict.json").write_text(json.dumps({"format": 1, "status": "failed", "cause": cause}))
        self.open_report()
        self.assertEqual(self.value("[document.title, byId('made')]"), [markup, None])
        self.assertEqual(self.value("byId('cause').innerText").count(markup), 3)
        self.assertEqual(self.drawn_charts(), ["power", "engine-load", "startup"])
        self.take_pictures("failed")
