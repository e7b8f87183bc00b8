// When, which thread, which line and which metric. The figures on screen are compared with those of fg-report.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { browserSuite, PROFILE } from "./harness.js";
import { BIN, report, sample, SPIKE, tool } from "./tools.js";

const field = async (t, key) => new URLSearchParams((await t.page.evaluate(() => location.hash)).slice(1)).get(key);
const seconds = async (t, key = "t") => (await field(t, key)).split("-").map(Number);
const pick = (t, thread) => t.page.getByRole("checkbox", { name: thread, exact: true }).last().click();
const ticks = (t, parent) => t.page.locator(`${parent} .ruler span`).allTextContents();

async function expectNear(t, key, ...expected) {
	const isNear = async () => (await field(t, key)) !== null && (await seconds(t, key)).every((end, i) => Math.abs(end - expected[i]) < 0.15);
	await t.expect(async () => (await isNear()) || field(t, key), true);
}

/** The table has the shares that fg-report prints under these flags. */
async function expectReport(t, ...flags) {
	const shown = (await t.cells("table")).slice(1).map((row) => row.replace(/\|[^|]* /g, " "));
	const printed = report("flat", SPIKE, ...flags).map((row) => `${row.function} ${row.self_percent}% ${row.total_percent}%`);
	assert.ok(printed.length > 1);
	assert.deepEqual(shown.sort(), printed.sort());
}

/** The seconds in which a chart has the colour of a theme's variable. */
function litSeconds(t, id, variable) {
	return t.page.locator(`#${id} canvas`).evaluate((canvas, name) => {
		const colour = parseInt(getComputedStyle(canvas).getPropertyValue(name).trim().slice(1), 16);
		const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
		const [lit, tolerance] = [new Set(), canvas.closest("#heat") ? 70 : 1]; // cells are blended
		for (let i = 0; i < data.length; i += 4)
			if (data[i + 3] && [16, 8, 0].every((shift, at) => Math.abs(((colour >> shift) & 255) - data[i + at]) < tolerance)) lit.add(Math.floor(((((i / 4) % canvas.width) + 0.5) / canvas.width) * 30));
		return [...lit].sort((a, b) => a - b);
	}, variable);
}

/** Run the command that the page gives, and return the stacks of what it draws. */
async function runCommand(t) {
	await t.click("Command");
	const command = await t.page.locator("#command textarea").evaluate((area) => area.value);
	await t.press("Escape");
	execFileSync("bash", ["-c", command], { cwd: t.folder, env: { PATH: `${BIN}:${process.env.PATH}` }, stdio: "pipe" });
	return [command, String(tool("fg-collapse", ["--plain", join(t.folder, "selection.svg")]))];
}

browserSuite("time", {
	async "a spike, its thread and its hottest line take three actions"(t) {
		await t.open(SPIKE);
		await t.point("#strip", 17.37 / 30);
		await t.page.mouse.down();
		await t.page.mouse.up();
		await expectNear(t, "t", 17.3, 17.45);
		await t.click("Threads");
		assert.match(await t.text("lanes"), /janitor \(12\)[45]\d\.\d\d%/);
		await t.frame("rebuild").hover();
		assert.match(await t.text("hottest"), /^Hottest line: index.c:6, [789]\d\.\d\d%/);
	},

	async "a spike shows in a thread that is always busy"(t) {
		const frames = (tick) => ["main", tick >= 1220 && tick < 1235 ? "stall" : `work${tick % 7}`];
		await t.open(Array.from({ length: 3000 }, (_, tick) => sample("a 1/1", tick / 100, 1e7, "cpu-clock", frames(tick))).join(""));
		assert.deepEqual(await litSeconds(t, "strip", "--burst"), [12]);
		await t.drag("#strip", 12.3 / 30, 12.3 / 30);
		await expectNear(t, "t", 12.2, 12.35);
	},

	async "input without times has no strip, and no control for what it lacks"(t) {
		await t.open(PROFILE);
		assert.ok(await t.page.locator("#when").isHidden());
		const controls = await t.page.locator(".views :is(button, select):visible").allTextContents();
		assert.equal(controls.join(), "Flame,Icicle,Top-down,Bottom-up,A–Z,Heaviest,Fold recursion,Table");
	},

	async "the graph, the table and the search follow a drag, which is one step"(t) {
		await t.open(SPIKE);
		await t.press("t");
		await expectReport(t);
		await t.search("rebuild");
		await t.point("#strip", 0.5);
		await t.page.mouse.down();
		await t.point("#strip", 0.55);
		assert.equal(await t.text("matched"), "None in this view");
		await t.point("#strip", 0.6);
		await t.page.mouse.up();
		await expectNear(t, "t", 15, 18);
		const range = ["--time-range", await field(t, "t")];
		const rebuild = report("flat", SPIKE, ...range).find((row) => row.function === "rebuild");
		assert.equal(await t.text("matched"), `${rebuild.total_percent}%`);
		await t.go(-1);
		await t.expectHash("#table=1&s=rebuild");
		await t.go(1);
		await t.page.locator("#range").waitFor();
		await t.search("");
		await t.page.reload();
		await expectReport(t, ...range);
	},

	async "the pointer moves a range, widens it and zooms the strip, and Escape cancels"(t) {
		await t.open(SPIKE);
		await t.drag("#strip", 0.2, 0.3);
		await t.drag("#strip", 0.25, 0.45);
		await expectNear(t, "t", 12, 15);
		await t.drag("#strip", (await seconds(t))[1] / 30, 0.6);
		await expectNear(t, "t", 12, 18);
		await t.point("#strip", 0.8);
		await t.page.mouse.down();
		await t.point("#strip", 0.9);
		await t.press("Escape");
		await t.page.mouse.up();
		await expectNear(t, "t", 12, 18);
		await t.click("Zoom in");
		await expectNear(t, "view", 10.5, 19.5);
		assert.equal((await ticks(t, "#when"))[0], "11 s");
		await t.page.locator("#window").click();
		await t.point("#strip", 0.5);
		await t.page.mouse.wheel(0, -300);
		await t.expect(async () => (await field(t, "view")) !== null, true);
		const [from, to] = await seconds(t, "view");
		assert.ok(from > 0 && Math.abs(from + to - 30) < 0.3, `${from}-${to}`);
	},

	async "keys pick, move, resize and zoom to a range"(t) {
		await t.open(SPIKE);
		for (const [key, expected] of [["]", "#t=0-6"], ["]", "#t=1.5-7.5"], ["+", "#t=2.5-6.5"], ["z", "#t=2.5-6.5&view=1.5-7.5"], ["Escape", "#view=1.5-7.5"]]) {
			await t.press(key);
			await t.expectHash(expected);
		}
		await t.press("Z");
		await t.page.locator("#strip").focus();
		await t.press("ArrowLeft", "ArrowLeft", "ArrowDown");
		await t.expectHash("#t=21-30");
	},

	async "a search, and the frame under the pointer, light up when they ran"(t) {
		await t.open(SPIKE);
		await t.search("rebuild");
		assert.deepEqual(await litSeconds(t, "strip", "--match"), [17]);
		await t.visit(`${t.page.url().split("#")[0]}#zoom=cron`);
		await t.frame("wake").hover();
		assert.deepEqual(await litSeconds(t, "strip", "--accent"), [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
	},

	async "the heat map picks from cell to cell"(t) {
		await t.open(SPIKE);
		await t.press("t");
		await t.click("Heat map");
		await t.search("rebuild");
		assert.deepEqual(await litSeconds(t, "heat", "--match"), [17]);
		await t.search("");
		await t.drag("#heat", [17.5 / 30, 0.79], [18.5 / 30, 0.51]);
		await t.expectHash("#table=1&open=heat&t=17.2-18.5");
		await expectReport(t, "--time-range", "17.2-18.5");
	},

	async "threads stand by process, busiest first, and can be picked"(t) {
		await t.open(SPIKE);
		await t.press("t", "T");
		const shares = Object.fromEntries(report("threads", SPIKE).map((row) => [row.tid, row.total_percent]));
		assert.deepEqual(await t.page.locator("#lanes label").allTextContents(), [
			"shop (10)99.67%",
			`shop (10)${shares[10]}%`,
			`janitor (12)${shares[12]}%`,
			`cron (20)${shares[20]}%`,
		]);
		await pick(t, "janitor (12)");
		await expectReport(t, "--thread", "12");
		await pick(t, "cron (20)");
		await t.page.reload();
		await expectReport(t, "--thread", "12", "--thread", "20");
		await t.page.locator("#picked").click();
		await expectReport(t);
	},

	async "threads without times can be picked too"(t) {
		await t.open(readFileSync(new URL("../data/formats/jstack.txt", import.meta.url)));
		await t.click("Threads");
		await pick(t, "pool-8");
		assert.equal(await t.text("details"), "Function: all (1 samples, 100.00%)");
	},

	async "the picker changes the metric"(t) {
		await t.open(SPIKE);
		await t.press("t");
		assert.deepEqual(await t.page.locator("#metric option").allTextContents(), ["cpu-clock", "page-faults", "samples"]);
		await t.page.locator("#metric").selectOption("page-faults");
		await t.page.reload();
		await expectReport(t, "--weight", "page-faults");
		assert.equal(await t.text("details"), "Function: all (36 page-faults, 100.00%)");
	},

	async "a range is compared with the rest, or with a second one, as fg-diff -n does"(t) {
		await t.visit(`${t.draw(SPIKE)}#t=17.3-17.45&table=1`);
		await t.click("Compare");
		await t.page.getByRole("menuitem", { name: "The rest of the run" }).click();
		assert.deepEqual((await t.cells("table")).slice(0, 2), ["Function|Rest|Range|Change|Self change", "rebuild|0 ns|150 ms|+150 ms|+150 ms"]);
		assert.ok((await t.cells("table")).includes("render|199 ms|100 ms|-99.3 ms|-99.3 ms"));
		assert.match((await runCommand(t))[1], /^shop;main;render 1993\d{5}(\.\d+)? 100000000$/m);
		await t.page.locator("#versus").click();
		await t.click("Compare");
		await t.page.getByRole("menuitem", { name: "A second range" }).click();
		await t.drag("#strip", 0.1, 0.2);
		await expectNear(t, "vs", 3, 6);
		assert.equal(await t.text("list-vanished"), "2 vanished");
		await t.holding("Shift", () => t.drag("#strip", 0.8, 0.9));
		await expectNear(t, "vs", 24, 27);
		assert.equal(await field(t, "t"), "17.3-17.45");
	},

	async "the command draws the selection"(t) {
		const url = t.draw(SPIKE);
		await t.visit(`${url}#t=17.3-17.4&threads=12`);
		assert.deepEqual(await runCommand(t), [
			"fg-svg --time-range 17.3-17.4 --thread 12 graph.svg -o selection.svg",
			"janitor;sweep;rebuild 100000000\n",
		]);
		await t.visit(`${url}#t=17.3-17.4&threads=10&weight=samples&focus=main`);
		assert.equal((await runCommand(t))[1], "main;parse 3\nmain;render 7\n");
	},

	async "the command treats names as text"(t) {
		const name = "$(touch_x)'`id`+";
		await t.open(sample("a 1/1", 0, 1, "cycles", ["f"]) + sample("a 1/1", 1, 1, "cycles", ["f"]), "--prefix", name);
		await t.frame(name).hover();
		await t.press("e");
		assert.equal((await runCommand(t))[1], `${name};a;f 2\n`);
	},

	async "a function's lines are listed by weight, with text and links only if asked for"(t) {
		t.write("index.c", Array.from({ length: 20 }, (_, i) => `<b>text ${i + 1}</b>\n`).join(""));
		const printed = report("lines", SPIKE, "--time-range", "17-18").filter((row) => row.function === "rebuild");
		const shown = async () => (await t.cells("line-weights")).slice(1).map((row) => row.replace(/\|[^|]* /g, " "));
		const url = t.draw(SPIKE);
		assert.doesNotMatch(readFileSync(new URL(url), "utf8"), /text 6/);
		await t.visit(`${url}#t=17-18`);
		await t.frame("rebuild").hover();
		await t.press("l");
		assert.deepEqual(await shown(), printed.map((row) => `${row.file}:${row.line} ${row.self_percent}% ${row.total_percent}%`));
		assert.equal(await t.page.locator("#lines a").count(), 0);
		await t.frame("sweep").click();
		assert.match((await shown()).join(), /^index.c:2 0.00%/);

		t.draw(SPIKE, "--source", "--source-url", "https://example.org/{file}#L{line}");
		assert.doesNotMatch(readFileSync(new URL(url), "utf8"), /text 10/);
		await t.visit(`${url}#t=17.3-17.45`);
		await t.click("Lines");
		assert.match((await shown())[0], /^index.c:6<b>text 6<\/b> 40.00%/);
		assert.equal(await t.page.locator("#lines a").first().getAttribute("href"), "https://example.org/index.c#L6");
		assert.deepEqual(await t.page.locator(".listing td:nth-child(2)").allTextContents(), ["4", "5", "6", "7", "8", "9"]);
	},

	async "a flame chart has a time axis, a lane for each thread, and start times"(t) {
		await t.open(SPIKE, "--flamechart");
		assert.deepEqual(await t.page.locator(".frame.lane:not([hidden])").allTextContents(), ["shop (10)", "janitor (12)", "cron (20)"]);
		assert.equal((await ticks(t, "#lane-ruler"))[1], "5 s");
		await t.drag("#lane-ruler", 17 / 30, 18 / 30);
		await expectNear(t, "t", 17, 18);
		await t.frame("rebuild").hover();
		assert.match(await t.text("tooltip"), /^rebuildFrom 17.3 s, for 150 msTotal150 ms/);
		const [box, sheet, [from, to]] = [await t.frame("rebuild").boundingBox(), await t.page.locator(".sheet").boundingBox(), await seconds(t)];
		assert.ok(Math.abs(from + ((box.x - sheet.x) / sheet.width) * (to - from) - 17.3) < 0.005);
		await t.frame("rebuild").click();
		await t.expectHash("#t=17.3-17.45");
		assert.deepEqual(await t.page.locator(".frame.lane:not([hidden])").allTextContents(), ["shop (10)", "janitor (12)"]);
		await t.follow("#t=17.3-17.45&focus=main");
		await t.page.mouse.move(0, 0);
		await t.expect(() => t.text("details"), "Function: all (150 ms, 50.00%)");
		await t.follow("#t=17.3-17.45");
		await t.search("wake");
		await t.press("Enter");
		assert.equal(await t.text("place"), "1 of 10");
		assert.match(await t.text("tooltip"), /^wakeFrom 0.5 s, for 10.0 ms/);
	},

	async "a deep lane leaves room for the others, and opens"(t) {
		const deep = Array.from({ length: 60 }, (_, i) => `f${i}`);
		await t.open([0, 1].map((at) => sample("a 1/1", at, 2e9, "cpu-clock", deep) + sample("b 1/2", at, 1e9, "cpu-clock", ["g"])).join(""));
		await t.click("Time");
		assert.ok(await t.frame("g").isVisible());
		await t.frame("a (1)").click();
		await t.frame("f25").waitFor();
	},
});
