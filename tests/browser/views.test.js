import assert from "node:assert/strict";
import { browserSuite, PROFILE, PROFILE_ROWS } from "./harness.js";
import { tool } from "./tools.js";

const DIFF = "m;gone 20 0\nm;up;x 10 40\nm;down;y 45 30\nm;same 30 30\n";

async function choose(t, name, command) {
	await t.frame(name).click({ button: "right" });
	await t.page.getByRole("menuitem", { name: command }).click();
}

browserSuite("views", {
	async "direction, merging and order switch in place, and survive a reload"(t) {
		await t.open(PROFILE);
		const isIcicle = async () => (await t.frame("all").boundingBox()).y < (await t.frame("main").boundingBox()).y;
		assert.equal(await isIcicle(), false);
		await t.click("Icicle");
		await t.click("Heaviest");
		await t.expectRows("all", "main", "emit parse", "write lex lex");
		await t.click("Bottom-up");
		await t.page.reload();
		await t.expectRows("all", "lex write parse", "parse emit emit main", "main main main");
		assert.equal(await isIcicle(), true);
	},

	async "callers and callees are merged across the graph, and no inner caller is lost"(t) {
		await t.open("a;f;x 10\nb;f;x 20\nb;f;y;f 30\nc 40\n");
		await choose(t, "f", "Show callees");
		await t.expectRows("all", "f", "x y", "f");
		await t.click("Callers");
		await t.expectRows("all", "f", "a b y", "f", "b");
		await t.frame("y").hover();
		assert.equal(await t.text("details"), "Function: y (30 samples, 30.00%)");
		await t.page.locator("#focus").click();
		await t.expectRows("all", "a b c", "f f", "x x y", "f");
	},

	async "a hidden subtree stays hidden in other views and in a link, and each returns by itself"(t) {
		await t.open(PROFILE, "--reverse");
		await choose(t, "lex", "Hide this subtree");
		await t.click("Top-down");
		await t.page.reload();
		await t.expectRows("all", "main", "emit parse", "write");
		await choose(t, "emit", "Hide this subtree");
		await t.expectRows("all", "main", "parse");
		await t.page.locator("#hidden").click();
		await t.page.getByRole("menuitem", { name: "lex" }).click();
		await t.expectRows("all", "main", "parse", "lex");
		await t.page.locator("#hidden").click();
		await t.expectRows(...PROFILE_ROWS);
	},

	async "recursion folds"(t) {
		await t.open("m;f;f;f;g 1\nm;f;g 1\nm;h 1\n");
		await t.click("Fold recursion");
		await t.expectRows("all", "m", "f h", "g");
	},

	async "the table sorts, follows the search and leads to a function"(t) {
		await t.open("m;f;f 30\nm;g 50\nm;f;g 20\n");
		await t.press("t");
		const rows = ["g|70 70.00%|70 70.00%", "f|30 30.00%|50 50.00%", "m|0 0.00%|100 100.00%"];
		assert.deepEqual(await t.cells("table"), ["Function|Self|Total", ...rows]);
		await t.click("Total");
		assert.deepEqual((await t.cells("table")).slice(1), [rows[2], rows[0], rows[1]]);
		await t.search("f");
		assert.deepEqual((await t.cells("table")).slice(1), [rows[1]]);
		await t.click("f");
		await t.expectRows("all", "f", "f g");
	},

	async "the table follows the zoom and says so, and takes keys"(t) {
		await t.open(PROFILE);
		await t.press("t");
		await t.frame("parse").click();
		assert.match(await t.text("table"), /^Only the zoomed stacks, through parse/);
		assert.deepEqual((await t.cells("table")).slice(1, 3), ["lex|30 30.00%|30 30.00%", "parse|10 10.00%|40 40.00%"]);
		await t.page.mouse.move(0, 0);
		await t.page.locator("#table th button").first().focus();
		await t.press("ArrowDown", "ArrowDown", "c");
		await t.expectRows("all", "parse", "main");
	},

	async "the zoom stays on its frame, or the page says that it cannot"(t) {
		await t.open("m;h 5\nm;a;x 1\nm;b 1\nm;a;y 1\n", "--flamechart");
		await t.frame("h").hover();
		await t.press("h");
		await t.page.getByRole("treeitem", { name: "a", exact: true }).last().click();
		for (const keys of [["u"], ["o", "o", "o"]]) {
			await t.press(...keys);
			await t.expectRows("all", "m", "a", "y");
		}
		await t.open(DIFF);
		await t.click("Before");
		await t.frame("gone").click();
		await t.click("After");
		assert.equal(await t.text("notice"), "gone is not in this view; zoomed out");
		await t.click("Before");
		await t.expectRows("all", "m", "gone");
	},

	async "new and vanished code is marked and listed, and changes sort by sign"(t) {
		await t.open(`${DIFF}m;fresh 0 25\n`);
		const marked = (mark) => t.page.locator(`.frame.${mark}:not([hidden])`).allTextContents();
		const listed = async () => (await t.cells("table")).slice(1).map((row) => row.split("|")[0]).join(" ");
		assert.deepEqual([await marked("new"), await marked("vanished")], [["fresh"], []]);
		await t.press("w");
		assert.deepEqual([await marked("new"), await marked("vanished")], [[], ["gone"]]);
		await t.page.locator("#list-vanished").click();
		assert.equal(await listed(), "gone");
		await t.click("New");
		assert.equal(await listed(), "fresh");
		await t.click("All");
		const change = t.page.locator("#table th button").nth(3);
		for (const expected of ["up x fresh gone m down y same", "up x fresh m same down y gone", "gone down y same m fresh up x"]) {
			await change.click();
			assert.equal(await listed(), expected);
		}
	},

	async "a name and a stack can be copied, by hand where there is no clipboard"(t) {
		const paste = async () => {
			await t.press("Control+f", "Control+v");
			return t.page.locator("#search-input").evaluate((input) => input.value);
		};
		await t.open(PROFILE);
		await choose(t, "write", "Copy stack");
		await t.page.getByText("Copied the stack").waitFor();
		assert.equal(await paste(), "main;emit;write");
		await t.page.evaluate(() => delete Navigator.prototype.clipboard);
		await t.press("Escape", "ArrowUp", "m", "y", "Control+c");
		assert.equal(await paste(), "main");
	},

	async "a flame chart keeps its order, and a link tells equal paths apart"(t) {
		await t.open("m;b;x 1\nm;a 1\nm 1\nm;b;y 1\n", "--flamechart");
		await t.expectRows("all", "m", "b a b", "x y");
		await t.frame("y").click();
		await t.page.reload();
		await t.expectRows("all", "m", "b", "y");
		await t.press("Escape", "o");
		await t.expectRows("all", "m", "a b", "x y");
	},

	async "a differential has both profiles and both kinds of change"(t) {
		await t.open(DIFF);
		const hue = async (name) => {
			const [red, , blue] = await t.fill(name);
			return Math.abs(red - blue) < 10 ? "grey" : red > blue ? "red" : "blue";
		};
		assert.deepEqual([await hue("up"), await hue("down"), await hue("same")], ["red", "blue", "grey"]);
		await t.frame("up").hover();
		assert.deepEqual((await t.cells("tooltip")).slice(0, 2), [
			"samples|Before|After|Change",
			"Total|10|40|+30 (+300.00%)",
		]);
		await t.click("Self change");
		assert.deepEqual([await hue("up"), await hue("x")], ["grey", "red"]);
		await t.click("Before");
		await t.expectRows("all", "m", "down gone same up", "y x");
		await t.press("t");
		assert.deepEqual((await t.cells("table")).slice(1, 4), [
			"x|10|40|+30|+30",
			"gone|20|0|-20|-20",
			"y|45|30|-15|-15",
		]);
		assert.equal(await t.text("legend"), "shrankunchangedgrewnewvanished");
		await t.open(DIFF, "--negate");
		assert.equal(await hue("up"), "blue");
	},

	async "changes within the spread between runs are grey"(t) {
		const run = (up, loud, i) => {
			t.write(`run-${up}-${i}`, `m;a;x ${up + i}\nm;b;x ${500 + 20 * i + up / 20}\nm;loud ${loud}\n`);
			return `run-${up}-${i}`;
		};
		const before = [200, 900, 400, 300].map((loud, i) => run(200, loud, i));
		const after = [800, 300, 1100, 900].map((loud, i) => run(400, loud, i));
		const url = t.write("runs.svg", "");
		tool("fg-diff", ["-o", "runs.svg", ...before, "--versus", ...after], { cwd: t.folder });
		await t.visit(url);
		const hueOf = ([red, , blue]) => (red > blue + 10 ? "red" : "grey");
		const hues = async (...names) => (await Promise.all(names.map((name) => t.fill(name)))).map(hueOf);
		assert.deepEqual(await hues("a", "b", "loud"), ["red", "grey", "grey"]);
		assert.equal(await t.text("legend"), "shrankwithin noisegrewnewvanished");
		await t.frame("loud").hover();
		assert.equal((await t.cells("tooltip"))[1], "Total|450|775|+325 (+72.22%), within noise");
		await t.press("t");
		const muted = await t.page.locator("#table tr:has([title='Within noise']) button").allTextContents();
		assert.deepEqual(muted.filter((name) => name === "x" || name === "loud"), ["loud"]);
		await t.press("r");
		assert.deepEqual(await hues("x", "loud"), ["red", "grey"]);
	},

	async "a differential in which everything vanished opens on before"(t) {
		await t.open("a 5 0\nb 1 0\n");
		await t.expectRows("all", "a b");
		await t.click("After");
		assert.match(await t.text("breadcrumb"), /Nothing to draw/);
	},
});
