import assert from "node:assert/strict";
import { browserSuite } from "./harness.js";
import { report, tool } from "./tools.js";

const clock = (ms) => `0:00:${(ms / 1000).toFixed(9).padStart(12, "0")}`;
const record = (ms, text) => `${clock(ms)} 1 0x1 TRACE GST_TRACER :0:: ${text};\n`;
const span = (name, endMs, ms) => record(endMs, `proctime, element=(string)${name}, time=(string)${clock(ms)}`);

/** Ten seconds, from 2 s on the log's clock. The encoder takes 40 ms, but 90 ms after 5 s. */
const LOG = Array.from({ length: 11 }, (_, second) => [
	span("scale", 2000 + second * 1000, 2),
	span("queue0", 2000 + second * 1000, 15),
	span("encoder", 2000 + second * 1000, second === 5 ? 90 : 40),
	second > 2 ? record(2000 + second * 1000, "framerate, pad=(string)encoder_src, fps=(uint)25") : "",
	record(2000 + second * 1000, "cpuusage, number=(uint)0, load=(double)80.000000"),
])
	.flat()
	.join("");
const ALL_TIME = "0 s|1 s|2 s|3 s|4 s|5 s|6 s|7 s|8 s|9 s|10 s";

const event = (ms, text, task = "app-7 (7)") => `${task} [000] ...1 ${(5000 + ms / 1000).toFixed(6)}: ${text}\n`;
const marker = (ms, text, task) => event(ms, `tracing_mark_write: ${text}`, task);

/** One second, late on the clock. A short slice is nested in the middle of a long one. */
const ATRACE = [
	"# tracer: nop\n",
	marker(0, "B|7|decode", "worker-8 (7)"),
	marker(0, "B|7|frame"),
	marker(100, "E|7", "worker-8 (7)"),
	marker(200, "B|9|upload", "other-9 (9)"),
	marker(300, "E|9", "other-9 (9)"),
	marker(490, "B|7|upload <b>"),
	marker(510, "E|7"),
	marker(1000, "E|7"),
].join("");

async function open(t, input = LOG, ...flags) {
	await t.visit(t.write("plot.svg", tool("fg-plot", flags, { input })));
}

const chart = ({ page }, title) => page.locator(".chart", { has: page.getByText(title, { exact: true }) });
const track = (t, title = "Processing time") => chart(t, title).locator(".track").first();
const texts = async (locator) => (await locator.allTextContents()).join("|");
const timeTicks = (t) => texts(t.page.locator("#axis span"));
const valueTicks = (t, title = "Processing time") => texts(chart(t, title).locator(".value-axis text"));
const laneNames = (t) => texts(t.page.locator(".lane-name:visible"));

async function read(t, target, x, y) {
	await t.point(target, x, y);
	return t.cells("tooltip");
}

browserSuite("fg-plot", {
	async "the page has the ticks of the static picture, a title, and the window's size"(t) {
		await open(t, LOG, "--static");
		const values = await texts(t.page.locator(".value-axis text"));
		assert.equal(await texts(chart(t, "Processing time").locator(".time-axis text")), ALL_TIME);
		await open(t, LOG, "--title", "Run 7");
		assert.equal(await timeTicks(t), ALL_TIME);
		assert.deepEqual((await texts(t.page.locator(".value-axis text"))).split("|").sort(), values.split("|").sort());
		assert.equal(await t.page.title(), "Run 7");
		await t.page.setViewportSize({ width: 390, height: 500 });
		await t.expect(() => timeTicks(t), "0 s|5 s|10 s");
		await track(t, "Frame rate and CPU usage").scrollIntoViewIfNeeded();
		const [axis, last] = [await t.page.locator("#axis").boundingBox(), await track(t, "Frame rate and CPU usage").boundingBox()];
		assert.ok(axis.y > 0 && axis.y < 150 && axis.x + axis.width < 390);
		assert.deepEqual([last.x, last.width], [axis.x, axis.width]);
	},

	async "a tooltip gives each sample's own time, and nothing where there is no data"(t) {
		await open(t);
		assert.deepEqual(await read(t, track(t), 0.52), ["encoder|90 ms|at 5 s", "scale|2 ms|at 5 s"]);
		assert.deepEqual(await read(t, track(t, "Frame rate and CPU usage"), 0.1), ["cpu0|80 %|at 1 s"]);
		assert.deepEqual(await read(t, track(t, "Processing time: lanes"), 0.494), ["encoder|90 ms|from 4.91 s"]);
		assert.deepEqual(await read(t, track(t, "Processing time: lanes"), 0.55), []);
		await t.page.mouse.move(1, 1);
		assert.ok(await t.page.locator("#tooltip").isHidden());
	},

	async "a range read off the axis is the one that --time-range selects"(t) {
		await open(t);
		await t.drag(track(t), 0.495, 0.505);
		const [, range] = /--time-range (\S+)/.exec(await t.text("details"));
		const encoder = report("spans", LOG, "--time-range", range).find((row) => row.name === "encoder");
		assert.deepEqual([encoder.count, encoder.max_ns], ["1", "90000000"]);
		await open(t, LOG, "--time-range", "4-6");
		assert.match(await timeTicks(t), /^4 s\|4\.1 s\|.*\|5 s$/);
	},

	async "long slices are clipped to --time-range, and a counter keeps the value in force"(t) {
		const input = ATRACE + marker(100, "C|7|level|3") + marker(550, "C|7|level|5");
		await open(t, input, "--time-range", "0.4-0.6", "--static");
		const { x, width } = await t.page.locator(".boxes path").first().evaluate((box) => ({ x: box.getBBox().x, width: box.getBBox().width }));
		assert.deepEqual([x, Math.round(width)], [96, 1039]);
		await open(t, input, "--time-range", "0.4-0.6");
		assert.match(await timeTicks(t), /^400 ms\|.*\|600 ms$/);
		assert.deepEqual(await read(t, track(t, "App counters"), 0.05), ["level of process 7|3|since 0.1 s"]);
	},

	async "GPU busy covers the time before each sample"(t) {
		const busy = (ms, percent) => event(ms, `kgsl_pwrstats: d_name=kgsl-3d0 total=10000 busy=${percent * 100}`);
		await open(t, marker(0, "B|7|f") + busy(10, 41) + busy(20, 100) + marker(40, "E|7"));
		assert.deepEqual(await read(t, track(t, "GPU busy"), 0.27), ["kgsl_pwrstats|100 %|0.01 s to 0.02 s"]);
		assert.deepEqual(await read(t, track(t, "GPU busy"), 0.6), []);
		const corners = await track(t, "GPU busy").locator(".line").getAttribute("d");
		assert.deepEqual(corners.match(/ [\d.]+/g).map(Number), [100.3, 100.3, 0, 0]);
	},

	async "a preempted batch says how often, by whom and for how long"(t) {
		const batch = (task, context, ring, from, to) => {
			const ids = `ctx=${context} ctx_prio=${ring * 4} ts=${from + 100}`;
			const ticks = (ms) => 1000000 + ms * 19200;
			return [
				[from - 1, event(from - 1, `adreno_cmdbatch_queued: ${ids} queued=1 flags=0`, task)],
				[from, event(from, `adreno_cmdbatch_submitted: ${ids} inflight=1 flags=0 ticks=${ticks(from)} rb_id=${ring}`)],
				[to, event(to, `adreno_cmdbatch_retired: ${ids} inflight=0 flags=0 start=${ticks(from)} retire=${ticks(to)} rb_id=${ring}`)],
			];
		};
		const events = [batch("game-7 (7)", 5, 3, 1, 20), batch("compositor-9 (9)", 2, 0, 4, 6), batch("compositor-9 (9)", 2, 0, 15, 18)];
		const input = events.flat().sort((a, b) => a[0] - b[0]).map(([, line]) => line).join("");
		for (const flags of [[], ["--time-range", "0.008-0.012"]]) {
			await open(t, input, ...flags);
			const rows = await read(t, '[data-name^="context 5"] .boxes', 0.5, 0.2);
			assert.equal(rows[1], "preempted 2 times by compositor (context 2), for 5.00 ms");
		}
		assert.match(await texts(t.page.locator(".note")), /queue is the driver's stage/);
	},

	async "lanes stand by process, behind their main thread, and fold"(t) {
		await open(t, ATRACE);
		assert.equal(await laneNames(t), "app (7), main thread|worker (8)|other (9), main thread");
		assert.deepEqual(await read(t, ".boxes", 0.5), ["frame|1 s|from 0 s", "upload <b>|20 ms|from 0.49 s"]);
		await t.page.locator(".process button").first().click();
		await t.page.reload();
		assert.equal(await laneNames(t), "other (9), main thread");
	},

	async "a search finds slices and lanes, and Enter visits them"(t) {
		await open(t, ATRACE);
		await t.search("worker");
		assert.deepEqual([await t.text("matched"), await laneNames(t)], ["1 lane", "worker (8)"]);
		await t.search("upload");
		assert.deepEqual([await t.text("matched"), await laneNames(t)], ["2 slices", "app (7), main thread|other (9), main thread"]);
		await t.press("Enter", "Enter");
		assert.equal(await t.text("place"), "2 of 2");
		await t.expectHash("#t=0.47-0.53&s=upload");
		assert.equal(await texts(t.page.locator(".boxes text:visible")), "frame|upload <b>");
	},

	async "counters of unlike size have charts of their own"(t) {
		const input = ATRACE + marker(1000, "C|7|heap|800000000") + marker(1000, "C|7|frames|3") + marker(1000, "C|7|jobs|2");
		for (const flags of [["--static"], []]) {
			await open(t, input, ...flags);
			assert.equal(await valueTicks(t, "App counters, up to 800M"), "0M|200M|400M|600M|800M");
			assert.equal(await valueTicks(t, "App counters, up to 3"), "0|1|2|3");
		}
	},

	async "an element keeps its colour in all charts"(t) {
		await open(t);
		const strokes = (selector) => t.page.locator(selector).evaluateAll((all) => all.map((path) => getComputedStyle(path).stroke));
		const encoder = await strokes('.line[data-name^="encoder"], [data-name="encoder"] .lane');
		assert.deepEqual([encoder.length, new Set(encoder).size], [4, 1]);
		assert.ok(!(await strokes('.line:not([data-name^="encoder"])')).includes(encoder[0]));
	},

	async "dragging zooms every chart, and fits the values in view"(t) {
		await open(t);
		assert.match(await valueTicks(t), /100 ms$/);
		await t.drag(track(t), 0.31, 0.09);
		assert.match(await timeTicks(t), /^1 s\|1\.2 s\|.*\|3 s$/);
		assert.match(await valueTicks(t), /\|40 ms$/);
		await t.expect(async () => (await t.page.locator('[data-name="encoder"] .lane').getAttribute("d")).match(/M/g).length, 3);
	},

	async "keys, the wheel and dragging pan and zoom, and each step can be undone"(t) {
		await open(t);
		const middle = async () => /t=(.*)-(.*)/.exec(await t.page.evaluate(() => location.hash))?.slice(1).reduce((a, b) => (+a + +b) / 2).toFixed(1);
		await t.follow("#t=4-6");
		await t.expect(() => t.text("details"), "4–6 s (2 s): --time-range 4-6");
		await t.press("ArrowRight", "-");
		await t.expectHash("#t=4-7");
		await t.drag("#axis", 0.6, 0.1);
		await t.expect(middle, "7.0");
		await t.holding("Shift", () => t.drag(track(t), 0.2, 0.7));
		await t.expect(middle, "5.5");
		await t.press("Backspace");
		await t.expect(middle, "7.0");
		await t.click("Step back");
		await t.expectHash("#t=4-7");
		await t.point("#axis", 0.5);
		await t.page.mouse.wheel(0, -300);
		await t.expect(async () => /^#t=4\.\d+-6\./.test(await t.page.evaluate(() => location.hash)), true);
		await t.go(-1);
		await t.expect(() => t.text("details"), "4–7 s (3 s): --time-range 4-7");
	},

	async "a double click, Escape and the button each reset the zoom"(t) {
		await open(t);
		const button = t.page.getByRole("button", { name: "Reset zoom" });
		for (const reset of [() => track(t).dispatchEvent("dblclick"), () => t.press("Escape"), () => button.click()]) {
			assert.equal(await button.isVisible(), false);
			await t.drag(track(t), 0.2, 0.4);
			assert.notEqual(await timeTicks(t), ALL_TIME);
			await reset();
			assert.equal(await timeTicks(t), ALL_TIME);
		}
	},

	async "a click does not zoom, nor a drag that Escape ends"(t) {
		await open(t);
		await t.drag(track(t), 0.5, 0.501);
		await t.page.mouse.down();
		await t.point(track(t), 0.7);
		assert.ok(await t.page.locator(".overlay .range").isVisible());
		await t.press("Escape");
		await t.page.mouse.up();
		assert.equal(await timeTicks(t), ALL_TIME);
	},

	async "zooming stops at nanoseconds"(t) {
		await open(t);
		for (let i = 0; i < 6; i++) await t.drag(track(t), 0.5, 0.51);
		const ticks = (await timeTicks(t)).split("|");
		assert.ok(ticks.length > 3 && new Set(ticks).size === ticks.length, ticks.join());
	},

	async "the legend hides a series or shows it alone, and the axis follows"(t) {
		await open(t);
		const lines = () => track(t).locator(".line").evaluateAll((all) => all.map((line) => line.dataset.name));
		const entry = chart(t, "Processing time").getByRole("button", { name: "encoder", exact: true });
		await entry.click();
		assert.deepEqual(await lines(), ["scale"]);
		assert.equal(await valueTicks(t), "0 ms|0.5 ms|1 ms|1.5 ms|2 ms");
		await entry.press("Enter");
		await t.click("Only encoder");
		await t.page.reload();
		assert.deepEqual(await lines(), ["encoder"]);
		await t.click("Only encoder");
		assert.deepEqual(await lines(), ["scale", "encoder"]);
	},

	async "a switch of the theme outlasts a reload"(t) {
		await open(t);
		await t.page.locator("#theme").click();
		await t.page.reload();
		assert.equal(await t.background(), "rgb(20, 22, 27)");
	},

	async "a spike among many points is drawn, and can be pointed at"(t) {
		const rate = (i) => `framerate, pad=(string)sink, fps=(uint)${i === 50000 ? 100 : 20 + (i % 7)}`;
		const log = Array.from({ length: 100000 }, (_, i) => record(i / 10, rate(i))).join("");
		for (const flags of [["--static"], []]) {
			await open(t, log, ...flags);
			assert.equal(await t.page.locator(".line").evaluate((line) => line.getBBox().y), 0);
		}
		assert.deepEqual(await read(t, track(t, "Frame rate"), 0.5), ["sink|100 fps|at 5 s"]);
	},

	async "names stay text"(t) {
		const name = "<b>&amp]]>'é";
		await open(t, span(name, 1000, 1000) + span(name, 2000, 1000), "--title", "<i>");
		assert.deepEqual(await read(t, track(t), 0.9), [`${name}|1 s|at 1 s`]);
		assert.equal(await t.page.locator("b, i").count(), 0);
	},

	async "legends wrap inside a narrow static picture"(t) {
		const log = Array.from({ length: 30 }, (_, i) => span(`videoconvert${i}`, i, 1)).join("");
		await open(t, log, "--width", "500", "--static");
		const ends = await t.page.locator(".entry text").evaluateAll((all) => all.map((text) => text.getBBox().x + text.getBBox().width));
		assert.equal(ends.length, 30);
		assert.ok(Math.max(...ends) <= 500);
	},
});
