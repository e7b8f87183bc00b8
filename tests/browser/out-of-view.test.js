import assert from "node:assert/strict";
import { PROFILE, browserSuite } from "./harness.js";

browserSuite("what is not plainly in view", {
	async "a function that vanished is found by search and from the table"(t) {
		await t.open("main;gone 20 0\nmain;kept 10 30\n");
		await t.search("gone");
		assert.equal(await t.text("matched"), "Only before (w)");
		await t.click("Table");
		await t.click("gone");
		await t.expectRows("all", "gone");
	},

	async "hiding one call in a flame chart leaves the others, also after a reload"(t) {
		await t.open("m;a 1\nm;b 2\nm;a;c 3\nm;d 4\n", "--flamechart");
		await t.page.getByRole("treeitem", { name: "a", exact: true }).last().hover();
		await t.press("h");
		await t.expectRows("all", "m", "a b d");
		await t.page.reload();
		await t.expectRows("all", "m", "a b d");
	},

	async "the table tells annotated functions apart"(t) {
		await t.open("read 2\nread_[k] 1\n");
		await t.click("Table");
		const names = (await t.cells("table")).map((row) => row.split("|")[0]);
		assert.deepEqual(names, ["Function", "read", "read kernel"]);
	},

	async "a link to a frame that does not exist says so"(t) {
		await t.visit(`${t.draw(PROFILE)}#zoom=main;absent`);
		assert.match(await t.text("details"), /not in this profile/);
	},
});

browserSuite(
	"without a mouse",
	{
		async "a tap shows the tooltip"(t) {
			await t.open(PROFILE);
			await t.frame("parse").tap();
			assert.ok(await t.page.locator("#tooltip").isVisible());
			assert.equal((await t.cells("tooltip"))[1], "Self|10 samples|10.00%");
		},
	},
	{ hasTouch: true },
);
