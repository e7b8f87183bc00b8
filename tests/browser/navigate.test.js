import assert from "node:assert/strict";
import { browserSuite, PROFILE, PROFILE_ROWS } from "./harness.js";

const PARSE_ROWS = ["all", "main", "parse", "lex"];

browserSuite("navigation", {
	async "a click zooms, and the breadcrumb and Back lead out"(t) {
		await t.open(PROFILE);
		await t.expectRows(...PROFILE_ROWS);
		assert.equal(await t.page.locator("#frames").isVisible(), false);
		await t.frame("parse").click();
		await t.expectRows(...PARSE_ROWS);
		assert.match(t.page.url(), /#zoom=main;parse$/);
		await t.click("main");
		await t.expectRows(...PROFILE_ROWS);
		await t.go(-1);
		await t.expectRows(...PARSE_ROWS);
		await t.go(-1);
		await t.expectRows(...PROFILE_ROWS);
	},

	async "zooming reveals what was too narrow"(t) {
		await t.open("big 10000000\nsmall;hidden 1\n");
		await t.expectRows("all", "big");
		await t.follow("#zoom=small;nowhere");
		await t.expectRows("all", "small", "hidden");
	},

	async "the keyboard chooses, zooms and helps"(t) {
		await t.open(PROFILE);
		await t.press("ArrowUp", "ArrowUp", "ArrowRight");
		assert.equal(await t.text("details"), "Function: parse (40 samples, 40.00%)");
		await t.press("Enter");
		await t.expectRows(...PARSE_ROWS);
		await t.press("Backspace");
		assert.match(t.page.url(), /#zoom=main$/);
		await t.press("?");
		assert.ok(await t.page.locator("#help").isVisible());
		await t.press("Escape", "Escape");
		assert.ok(await t.page.locator("#help").isHidden());
		assert.match(t.page.url(), /#$/);
	},

	async "the tooltip has every share, and the function is outlined elsewhere"(t) {
		await t.open(PROFILE);
		await t.frame("lex").hover();
		assert.equal(await t.page.locator(".same").count(), 2);
		await t.frame("emit").click();
		await t.frame("write").hover();
		assert.deepEqual(await t.cells("tooltip"), ["Total|45 samples|45.00%", "Self|45 samples|45.00%"]);
		assert.match(await t.text("tooltip"), /45.00% of all · 75.00% of zoom · 75.00% of parent/);
	},

	async "flamegraph.pl's links zoom and search"(t) {
		await t.visit(t.draw(PROFILE) + "?x=718.0&y=53&s=%5Elex");
		await t.expectRows(...PARSE_ROWS);
		assert.equal(await t.text("matched"), "45.00%");
	},

	async "search counts hidden frames, and each stack once"(t) {
		await t.open("big 9999\nf;f;Tiny 0.5\nx;f 0.5\n");
		await t.press("/", "f");
		assert.equal(await t.text("matched"), "0.01%");
		await t.search("tiny");
		assert.equal(await t.text("matched"), "No match");
		await t.page.locator("#ignore-case").click();
		await t.page.locator("#next").click();
		await t.expectRows("all", "f", "f", "Tiny");
		await t.search("(");
		assert.match(await t.text("matched"), /^Bad pattern: unterminated/i);
	},

	async "a name can be typed as it is shown, and a link keeps what it meant"(t) {
		await t.open("clang++ 1\nJCTree$JCBlock 2\n[unknown] 4\nnew 8\n");
		for (const [text, share] of [["clang++", "6.67%"], ["JCTree$JCBlock", "13.33%"], ["^n|^c", "60.00%"], ["[unknown]", "26.67%"]]) {
			await t.search(text);
			assert.equal(await t.text("matched"), share);
		}
		await t.page.reload();
		assert.equal(await t.text("matched"), "26.67%");
		await t.page.locator("#as-pattern").click();
		assert.equal(await t.text("matched"), "100.00%");
		await t.expectHash("#s=%5Bunknown%5D");
		await t.page.reload();
		assert.equal(await t.text("matched"), "100.00%");
	},

	async "a search is one step of the history"(t) {
		await t.open(PROFILE);
		await t.frame("parse").click();
		await t.press("/", "l", "e", "x");
		await t.expectHash("#s=lex&zoom=main;parse");
		await t.go(-1);
		await t.expectHash("#zoom=main;parse");
		await t.expect(() => t.text("matched"), "");
		await t.expectRows(...PARSE_ROWS);
	},

	async "left and right pass over slivers, and go on from a zoomed frame"(t) {
		await t.open("m;a 1001\nm;b 2\nm;c 1000\n");
		await t.press("ArrowUp", "ArrowUp", "ArrowRight");
		assert.match(await t.text("details"), /^Function: c /);
		await t.expectHash("");
		await t.press("Enter", "ArrowLeft", "ArrowLeft");
		await t.expectRows("all", "m", "a");
	},

	async "a + in a typed link is part of the pattern"(t) {
		await t.visit(t.draw("aab 1\na b 3\n") + "?s=^a+b");
		assert.equal(await t.text("matched"), "25.00%");
	},

	async "a match in a narrow frame leaves a mark"(t) {
		await t.open("a 1000000\nb;needle 1\nc 1000000\n");
		const marks = () =>
			t.page.locator("#graph canvas").evaluate((canvas) => {
				const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
				return data.some((red, i) => i % 4 === 0 && red > 200 && data[i + 1] < 100 && data[i + 2] > 200);
			});
		assert.equal(await marks(), false);
		await t.search("needle");
		assert.equal(await marks(), true);
	},

	async "next and previous go round the matches in every view, widest first"(t) {
		for (const [flags, expected] of [
			[[], [45, 30, 15, 45, 15, 30]],
			[["--reverse"], [45, 45, 45, 45, 45, 45]],
			[["--flamechart"], [45, 30, 15, 45, 15, 30]],
		]) {
			await t.open(PROFILE, ...flags);
			await t.search("lex|write");
			const seen = [];
			for (const key of ["Enter", "Enter", "Enter", "Enter", "Shift+Enter", "Shift+Enter"]) {
				await t.press(key);
				seen.push(Number(/(?:lex|write) \((\d+)/.exec(await t.text("details"))[1]));
			}
			assert.deepEqual(seen, expected);
			assert.equal(await t.text("place"), flags[0] === "--reverse" ? "2 of 2" : "2 of 3");
		}
	},

	async "a deep stack opens at its root, and draws only what is in view"(t) {
		await t.open("f;".repeat(2000) + "leaf 1\n");
		assert.equal((await t.rows())[0], "all");
		assert.ok((await t.rows()).length < 100);
		// Beside a wide frame, the deepest stack stays out of the static picture, which is slow to parse.
		await t.open("wide 10000\n" + "f;".repeat(99999) + "leaf 1\n");
		await t.search("leaf");
		await t.press("Enter");
		const { y } = await t.frame("leaf").boundingBox();
		assert.ok(y > 0 && y < 720);
		await t.page.locator("#graph").evaluate((graph) => (graph.scrollTop = 0));
		await t.frame("all").waitFor();
		await t.click("Bottom-up");
		await t.page.locator("#next").click();
		assert.deepEqual((await t.rows()).slice(0, 3), ["all", "leaf", "f"]);
	},
});
