import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { browserSuite } from "./harness.js";

const PROFILE = "main;emit 60\nmain;parse 10\nmain;parse;lex 28\nmain;parse;parse_a_long_name 2\n";

async function span(bench, name) {
	const rect = bench.rect(name);
	return [Number(await rect.getAttribute("x")), Number(await rect.getAttribute("width"))];
}

function label(bench, name) {
	return bench.rect(name).evaluate((rect) => rect.nextElementSibling.textContent);
}

function highlighted(bench) {
	return bench.page.$$eval("#frames rect", (rects) =>
		rects
			.filter((rect) => getComputedStyle(rect).fill === "rgb(230, 0, 230)")
			.map((rect) => rect.previousElementSibling.textContent.split(" ")[0]),
	);
}

async function search(bench, query) {
	bench.page.once("dialog", (dialog) => dialog.accept(query));
	await bench.page.click("#search");
}

async function zoomsAndResets(bench, ...flags) {
	await bench.open(PROFILE, ...flags);
	assert.equal(await bench.page.isVisible("#unzoom"), false);
	assert.equal(await label(bench, "parse_a"), "p..");

	await bench.rect("parse (").click();
	assert.deepEqual(await span(bench, "parse ("), [10, 1180]);
	assert.deepEqual(await span(bench, "lex"), [305, 826]);
	assert.equal(await label(bench, "parse_a"), "parse_..");
	assert.equal(await bench.rect("emit").isVisible(), false);
	assert.equal(await bench.rect("main").evaluate((rect) => getComputedStyle(rect.parentNode).opacity), "0.5");

	await bench.page.click("#unzoom");
	assert.deepEqual(await span(bench, "parse ("), [718, 472]);
	assert.equal(await label(bench, "parse_a"), "p..");
	assert.equal(await bench.rect("emit").isVisible(), true);
	assert.equal(await bench.page.isVisible("#unzoom"), false);
}

browserSuite("viewer", {
	"hovering shows the tooltip in the status line": async (bench) => {
		await bench.open(PROFILE, "--nametype", "Site:");
		await bench.rect("lex").hover();
		assert.equal(await bench.text("details"), "Site: lex (28 samples, 28.00%)");
		await bench.page.hover("#title");
		assert.equal(await bench.text("details"), "");
	},

	"a click zooms, and Reset Zoom undoes it": (bench) => zoomsAndResets(bench),

	"an icicle zooms too": (bench) => zoomsAndResets(bench, "--icicle"),

	"Escape undoes a zoom": async (bench) => {
		await bench.open(PROFILE);
		await bench.rect("lex").click();
		assert.deepEqual(await span(bench, "lex"), [10, 1180]);
		await bench.page.keyboard.press("Escape");
		assert.deepEqual(await span(bench, "lex"), [836, 330.4]);
	},

	"a search counts nested matches once, and a second use clears it": async (bench) => {
		await bench.open(PROFILE);
		await search(bench, "^parse|x$");
		assert.deepEqual(await highlighted(bench), ["parse", "lex", "parse_a_long_name"]);
		assert.equal(await bench.text("matched"), "Matched: 40.0%");
		await bench.page.keyboard.press("Control+f");
		assert.deepEqual(await highlighted(bench), []);
		assert.equal(await bench.text("matched"), "");
	},

	"the URL can hold a search, and ic ignores case": async (bench) => {
		await bench.page.goto(bench.draw(PROFILE) + "?s=EMIT");
		assert.equal(await bench.text("matched"), "Matched: 0.0%");
		await bench.page.click("#ignorecase");
		assert.deepEqual(await highlighted(bench), ["emit"]);
	},

	"a bad pattern gets a message": async (bench) => {
		await bench.open(PROFILE);
		await search(bench, "(");
		assert.equal(await bench.text("matched"), "Not a regular expression: (");
	},

	"names stay text in any encoding": async (bench) => {
		const name = "]]></script><script>console.error(1)</script> größe (2 a, 3%)";
		await bench.open(`${name} 1\nother 99\n`, "--encoding", "latin1", "--title", name);
		await bench.rect("]]>").click();
		assert.equal(await label(bench, "]]>"), name);
		assert.equal(await bench.text("title"), name);
		assert.equal(await bench.page.locator("script").count(), 1);
	},

	"a linked frame zooms on Ctrl-click and is followed on a click": async (bench) => {
		const target = bench.write("lex.html", "<p>lex");
		bench.write("attrs", "lex\ttitle=The lexer\thref=lex.html\n");
		await bench.open(PROFILE, "--nameattr", "attrs");
		await bench.rect("The lexer").click({ modifiers: ["Control"] });
		assert.deepEqual(await span(bench, "The lexer"), [10, 1180]);
		assert.equal(await label(bench, "The lexer"), "lex");
		await bench.rect("The lexer").click();
		await bench.page.waitForURL(target);
	},

	"the frames show in an img, where no script runs": async (bench) => {
		const svg = readFileSync(new URL(bench.draw("main 1\n", "--hash")));
		await bench.page.setContent(`<img src="data:image/svg+xml;base64,${svg.toString("base64")}">`);
		const pixel = await bench.page.$eval("img", async (image) => {
			await image.decode();
			const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
			canvas.drawImage(image, 0, 0);
			return [...canvas.getImageData(600, 44, 1, 1).data];
		});
		assert.deepEqual(pixel, [247, 83, 46, 255]);
	},
});
