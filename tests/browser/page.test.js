import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { browserSuite, PROFILE, PROFILE_ROWS } from "./harness.js";

browserSuite("page", {
	async "names are only displayed, and links keep their bytes"(t) {
		const name = `]]><script>console.error("ran")</script> &amp %41 é#,=`;
		await t.open(
			Buffer.concat([Buffer.from(`${name};`), Buffer.from("\xff 1\nother 1\n", "latin1")]),
			"--title",
			name,
		);
		await t.frame("\ufffd").click();
		await t.page.reload();
		await t.expectRows("all", name, "\ufffd");
		await t.press("t");
		await t.frame(name).hover();
		assert.ok((await t.text("tooltip")).startsWith(name));
		assert.equal(await t.page.title(), name);
		assert.equal(await t.page.locator("script").count(), 1);
	},

	async "the static frames leave the picture, so that the browser does not lay them out"(t) {
		await t.open(PROFILE);
		assert.equal(await t.page.locator("metadata > #frames > g").count(), 7);
	},

	async "amounts are exact, and follow the flags"(t) {
		for (const [input, flags, expected] of [
			["a;b 18446744073709551614\na 1\n", [], "Function: a (18,446,744,073,709,551,615 samples, 100.00%)"],
			["# unit=ns 0\na 1210000000\n", [], "Function: a (1.21 s, 100.00%)"],
			["a_[k] 25\n", ["--total=100", "--factor=0.5", "--countname=B", "--nametype=F:"], "F: a (12.5 B, 25.00%)"],
		]) {
			await t.open(input, ...flags);
			await t.frame("a").hover();
			assert.equal(await t.text("details"), expected);
		}
	},

	async "colours and sizes are those asked for"(t) {
		await t.open("main;--;w 1\n", "--colors=chain", "--hash", "--width=420", "--height=30");
		for (const name of ["main", "--", "w"]) {
			const fill = await t.page
				.locator(`xpath=//*[@id="frames"]/*[starts-with(*[1], "${name} ")]/*[2]`)
				.getAttribute("fill");
			assert.equal("#" + Buffer.from((await t.fill(name)).slice(0, 3)).toString("hex"), fill);
		}
		const { width, height } = await t.frame("main").boundingBox();
		assert.deepEqual([width, height], [400, 30]);
		assert.equal(await t.text("legend"), "blockedwaker");
		await t.open(PROFILE, "--minwidth=20%");
		await t.expectRows("all", "main", "emit parse", "write lex");
	},

	async "--nameattr gives tooltips and links"(t) {
		t.write("attrs", `parse\ttitle=Reads <it>\thref=${t.write("target.html", "here")}\n`);
		await t.open(PROFILE, "--nameattr=attrs");
		await t.frame("parse").hover();
		assert.match(await t.text("tooltip"), /Reads <it>/);
		await t.frame("parse").click({ modifiers: ["Control"] });
		await t.expectRows("all", "main", "parse", "lex");
		await t.frame("parse").click();
		await t.page.waitForURL(/target.html$/);
	},

	async "it follows the window's size, and shortens labels from the outside in"(t) {
		const names = [
			"outer::inner::Table<std::pair<int, long>>::insert(char const*, unsigned long)",
			"org/example/shop/basket/Basket.total",
		];
		await t.open(names.map((name) => `${name} 1\n`).join(""));
		await t.page.setViewportSize({ width: 260, height: 600 });
		await t.page.waitForFunction(() => document.querySelector("#graph canvas").width < 260);
		assert.equal(await t.frame(names[0]).textContent(), "Table::insert");
		assert.equal(await t.frame(names[1]).textContent(), "Basket.total");
		const { y, height } = await t.page.locator("footer").boundingBox();
		assert.equal(y + height, 600);
	},

	async "at 390 pixels the path, Actions and Help's button are in sight"(t) {
		await t.page.setViewportSize({ width: 390, height: 700 });
		const names = ["org.example.shop.Basket.total", "org.example.shop.Basket.addEverything", "org.example.Item.price"];
		await t.visit(`${t.draw(`${names.join(";")} 2\n${names[0]};a 1\n${names[0]};b 1\n`)}#focus=${names[0]}&hide=,${names[0]};a&zoom=${names.join(";")}`);
		const last = t.page.locator(".crumbs button").last();
		assert.ok(await last.evaluate((crumb) => crumb.scrollWidth <= crumb.clientWidth && crumb.textContent.endsWith("price")));
		const { x, width } = await t.page.locator("#actions").boundingBox();
		assert.ok(x + width <= 390);
		await t.click("Help");
		await t.click("Close");
		assert.ok(await t.page.locator("#help").isHidden());
	},

	async "a picture of one stack is small"(t) {
		assert.ok(readFileSync(new URL(t.draw("app 1 1.0: 1 cycles:\n\t1 main (app)\n\n"))).length < 160000);
	},

	async "a switch of the theme outlasts a reload"(t) {
		await t.open(PROFILE);
		await t.page.locator("#theme").click();
		await t.page.reload();
		assert.equal(await t.background(), "rgb(20, 22, 27)");
	},

	async "it works in objects and frames"(t) {
		const url = t.draw(PROFILE);
		const data = `data:image/svg+xml;base64,${readFileSync(new URL(url)).toString("base64")}`;
		const size = 'width="900" height="400"';
		for (const tag of [
			`<object data="graph.svg"></object>`,
			`<iframe ${size} src="graph.svg"></iframe>`,
			`<iframe ${size} sandbox="allow-scripts" src="graph.svg"></iframe>`,
			`<iframe ${size} src="${data}"></iframe>`,
		]) {
			await t.visit(t.write("host.html", `<!doctype html>${tag}`));
			const inner = t.page.frames()[1];
			// Firefox's driver cannot aim the mouse into an object.
			await inner.getByRole("treeitem", { name: "parse" }).evaluate((label) => {
				const { x, y } = label.getBoundingClientRect();
				label.dispatchEvent(new MouseEvent("click", { bubbles: true, clientX: x + 5, clientY: y + 5 }));
			});
			await inner.getByRole("treeitem", { name: "emit" }).waitFor({ state: "hidden" });
			const width = await inner.getByRole("treeitem", { name: "parse" }).evaluate((label) => label.offsetWidth);
			assert.ok(width > 800, tag.slice(0, 60));
		}
	},

	async "an img shows the static picture"(t) {
		const data = readFileSync(new URL(t.draw("main 1\n", "--hash"))).toString("base64");
		await t.visit(t.write("host.html", `<img src="data:image/svg+xml;base64,${data}">`));
		const pixel = await t.page.locator("img").evaluate((image) => {
			const context = new OffscreenCanvas(1200, 100).getContext("2d");
			context.drawImage(image, 0, 0);
			return [...context.getImageData(600, 44, 1, 1).data];
		});
		assert.deepEqual(pixel, [0xf7, 0x53, 0x2e, 255]);
	},
});

browserSuite(
	"phone",
	{
		async "a tap zooms, and the menu is within reach"(t) {
			await t.open(PROFILE);
			assert.equal(await t.page.evaluate(() => innerWidth), 400);
			await t.frame("parse").tap();
			await t.page.locator("#actions").tap();
			await t.page.getByRole("menuitem", { name: "Show callers" }).tap();
			await t.expectRows("all", "parse", "main");
			await t.page.locator("#focus").tap();
			await t.expectRows(...PROFILE_ROWS);
		},
	},
	{ hasTouch: true, isMobile: true, viewport: { width: 400, height: 800 } },
);

browserSuite(
	"dark system",
	{
		async "the theme follows it until it is switched"(t) {
			await t.open(PROFILE);
			assert.equal(await t.background(), "rgb(20, 22, 27)");
			await t.page.locator("#theme").click();
			assert.equal(await t.background(), "rgb(255, 255, 255)");
		},
	},
	{ colorScheme: "dark" },
);
