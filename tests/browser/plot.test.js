import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { browserSuite } from "./harness.js";

const clock = (ms) => `0:00:${(ms / 1000).toFixed(9).padStart(12, "0")}`;
const record = (ms, text) => `${clock(ms)} 1 0x1 TRACE GST_TRACER :0:: ${text};\n`;
const span = (name, startMs, ms) =>
	record(startMs + ms, `proctime, element=(string)${name}, time=(string)${clock(ms)}`);

/** Ten seconds. The encoder takes 40 ms, but 90 ms at 5 s. */
const LOG = Array.from({ length: 10 }, (_, second) => [
	span("scale", second * 1000, 2),
	span("queue0", second * 1000, 15),
	span("encoder", second * 1000, second === 5 ? 90 : 40),
	record(second * 1000 + 1000, "framerate, pad=(string)sink, fps=(uint)25"),
	record(second * 1000 + 1000, "cpuusage, number=(uint)0, load=(double)80.000000"),
])
	.flat()
	.join("");
const ALL_TIME = "0 s|1 s|2 s|3 s|4 s|5 s|6 s|7 s|8 s|9 s|10 s";

const marker = (ms, text) =>
	`app-7 (7) [000] ...1 ${(5000 + ms / 1000).toFixed(6)}: tracing_mark_write: ${text}\n`;

/** One second, late on the clock. A short slice is nested in the middle of a long one. */
const ATRACE = [
	"# tracer: nop\n",
	marker(0, "B|7|frame"),
	marker(490, "B|7|upload <b>"),
	marker(510, "E|7"),
	marker(1000, "E|7"),
].join("");

function draw(bench, input, ...flags) {
	const tool = resolve(process.env.FG_BIN ?? "build", "fg-plot");
	return bench.write("plot.svg", execFileSync(tool, flags, { input, maxBuffer: Infinity }));
}

const open = (bench, input = LOG, ...flags) => bench.page.goto(draw(bench, input, ...flags));
const chart = ({ page }, title) => page.locator(".chart", { has: page.getByText(title, { exact: true }) });
const texts = async (parent, selector) => (await parent.locator(`${selector} text`).allTextContents()).join("|");
const timeTicks = (bench, title = "Processing time") => texts(chart(bench, title), ".time-axis");
const valueTicks = (bench, title = "Processing time") => texts(chart(bench, title), ".value-axis");
const tooltip = (bench) => texts(bench.page, ".tooltip");
const fill = (locator) => locator.first().evaluate((element) => getComputedStyle(element).fill);

/** Move the mouse to `fraction` of a chart's width. */
async function point(bench, fraction, title = "Processing time") {
	const surface = chart(bench, title).locator(".surface");
	await surface.scrollIntoViewIfNeeded();
	const box = await surface.boundingBox();
	await bench.page.mouse.move(box.x + fraction * box.width, box.y + box.height / 2);
}

async function drag(bench, from, to, title) {
	await point(bench, from, title);
	await bench.page.mouse.down();
	await point(bench, to, title);
	await bench.page.mouse.up();
}

browserSuite("fg-plot", {
	async "the script draws the ticks that the file holds"(bench) {
		await open(bench, LOG, "--static");
		const labels = await texts(bench.page, ".chart");
		await open(bench);
		assert.equal(await texts(bench.page, ".chart"), labels);
		assert.equal(await timeTicks(bench), ALL_TIME);
	},

	async "hovering shows values, and a crosshair in every chart"(bench) {
		await open(bench);
		await point(bench, 0.5);
		assert.equal(await tooltip(bench), "5 s|encoder|90 ms|scale|2 ms");
		assert.equal(await bench.page.locator(".crosshair").count(), 6);
		await point(bench, 0.5, "Frame rate and CPU usage");
		assert.equal(await tooltip(bench), "5 s|sink|25 fps|cpu0|80 %");
		await bench.page.mouse.move(1, 1);
		assert.equal(await tooltip(bench), "");
		assert.equal(await bench.page.locator(".crosshair").count(), 0);
	},

	async "hovering over lanes names what ran then"(bench) {
		await open(bench);
		await point(bench, 0.506, "Processing time: lanes");
		assert.match(await tooltip(bench), /^5\.06\d? s\|encoder\|90 ms$/);
		await point(bench, 0.55, "Processing time: lanes");
		assert.match(await tooltip(bench), /^[\d.]+ s$/);
	},

	async "slices are boxes in rows, labelled where the label fits"(bench) {
		const labels = () => texts(chart(bench, "Slices"), ".boxes");
		for (const flags of [["--static"], []]) {
			await open(bench, ATRACE, ...flags);
			assert.equal(await labels(), "frame");
			assert.match(await timeTicks(bench, "Slices"), /^0 s\|0\.1 s\|.*\|1 s$/);
			const rows = await bench.page.locator(".boxes path").evaluateAll((all) => all.map((box) => box.getBBox().y));
			assert.deepEqual(rows, [26, 43]);
		}
		await point(bench, 0.5, "Slices");
		assert.equal(await tooltip(bench), "0.5 s|frame|1 s from 0 s|upload <b>|20 ms from 0.49 s");
		await drag(bench, 0.45, 0.55, "Slices");
		assert.equal(await labels(), "frame|upload <b>");
	},

	async "large counters get short ticks"(bench) {
		for (const flags of [["--static"], []]) {
			await open(bench, ATRACE + marker(1000, "C|7|heap|800000000"), ...flags);
			assert.equal(await valueTicks(bench, "App counters"), "0M|200M|400M|600M|800M");
		}
	},

	async "dragging zooms every chart, and fits the values in view"(bench) {
		await open(bench);
		assert.match(await valueTicks(bench), /100 ms$/);
		await drag(bench, 0.31, 0.09);
		for (const title of ["Processing time", "Processing time: lanes", "CPU usage"])
			assert.match(await timeTicks(bench, title), /^1 s\|1\.2 s\|.*\|3 s$/);
		assert.match(await valueTicks(bench), /\|40 ms$/);
		const lane = chart(bench, "Processing time: lanes").locator('[data-name="encoder"] .lane');
		assert.equal((await lane.getAttribute("d")).match(/M/g).length, 3);
	},

	async "a double click, Escape and the button each reset the zoom"(bench) {
		await open(bench);
		const button = bench.page.getByRole("button", { name: "Reset zoom" });
		const resets = [
			() => chart(bench, "CPU usage").locator(".surface").dblclick(),
			() => bench.press("Escape"),
			() => button.click(),
		];
		for (const reset of resets) {
			assert.equal(await button.isVisible(), false);
			await drag(bench, 0.2, 0.4, "CPU usage");
			assert.notEqual(await timeTicks(bench), ALL_TIME);
			await reset();
			assert.equal(await timeTicks(bench), ALL_TIME);
		}
	},

	async "a click does not zoom, nor a drag that Escape ends"(bench) {
		await open(bench);
		await drag(bench, 0.5, 0.501);
		await bench.page.mouse.down();
		await point(bench, 0.7);
		assert.equal(await bench.page.locator(".selection").count(), 6);
		await bench.press("Escape");
		await bench.page.mouse.up();
		assert.equal(await timeTicks(bench), ALL_TIME);
	},

	async "zooming stops at nanoseconds"(bench) {
		await open(bench);
		for (let i = 0; i < 6; i++) await drag(bench, 0.5, 0.51);
		const ticks = (await timeTicks(bench)).split("|");
		assert.ok(ticks.length > 3 && new Set(ticks).size === ticks.length, ticks.join());
	},

	async "the legend hides a series, by mouse or key, and the axis follows"(bench) {
		await open(bench);
		const line = chart(bench, "Processing time").locator('[data-name="encoder"] .line');
		const entry = chart(bench, "Processing time").getByRole("button", { name: "encoder" });
		await entry.click();
		assert.equal(await line.isVisible(), false);
		assert.equal(await valueTicks(bench), "0 ms|0.5 ms|1 ms|1.5 ms|2 ms");
		await point(bench, 0.5);
		assert.equal(await tooltip(bench), "5 s|scale|2 ms");
		await entry.press("Enter");
		assert.equal(await line.isVisible(), true);
		assert.match(await valueTicks(bench), /100 ms$/);
	},

	async "the theme follows the system and the button"(bench) {
		await bench.page.emulateMedia({ colorScheme: "dark" });
		await open(bench);
		const colours = () => Promise.all([".paper", ".heading"].map((name) => fill(bench.page.locator(name))));
		assert.deepEqual(await colours(), ["rgb(20, 22, 27)", "rgb(230, 232, 236)"]);
		await bench.click("Theme");
		assert.deepEqual(await colours(), ["rgb(255, 255, 255)", "rgb(27, 31, 38)"]);
	},

	async "a spike among many points is drawn, and can be pointed at"(bench) {
		const rate = (i) => `framerate, pad=(string)sink, fps=(uint)${i === 50000 ? 100 : 20 + (i % 7)}`;
		const log = Array.from({ length: 100000 }, (_, i) => record(i / 10, rate(i))).join("");
		for (const flags of [["--static"], []]) {
			await open(bench, log, ...flags);
			assert.equal(await bench.page.locator(".line").evaluate((line) => line.getBBox().y), 0);
		}
		await point(bench, 0.5, "Frame rate");
		assert.match(await tooltip(bench), /sink\|100 fps$/);
	},

	async "names stay text"(bench) {
		const name = "<b>&amp]]>'é";
		await open(bench, span(name, 0, 1000), "--title", "<i>");
		await point(bench, 0.5);
		assert.equal(await tooltip(bench), `0.5 s|${name}|1 s`);
		assert.equal(await bench.page.locator("b, i").count(), 0);
	},

	async "legends wrap inside a narrow picture"(bench) {
		const log = Array.from({ length: 30 }, (_, i) => span(`videoconvert${i}`, i, 1)).join("");
		await open(bench, log, "--width", "500");
		const labels = bench.page.locator(".entry text");
		const ends = await labels.evaluateAll((all) => all.map((text) => text.getBBox().x + text.getBBox().width));
		assert.equal(ends.length, 30);
		assert.ok(Math.max(...ends) <= 500);
	},
});
