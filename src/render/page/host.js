/* global html, svgNode */
/* exported replacePicture */

/**
 * Put a page of HTML in the place of a static picture. If it cannot start, the picture stays.
 * @param {SVGSVGElement} svg @param {string} title @param {number} height where no window sets it, as in an <object>
 * @param {(page: HTMLElement, isDocument: boolean) => void} start
 */
function replacePicture(svg, title, height, start) {
	const isDocument = svg.parentNode === document;
	const before = ["viewBox", "height"].map((name) => [name, svg.getAttribute(name) ?? ""]);
	const page = html("div", { class: "fg-theme fg-page" });
	const host = svgNode("foreignObject", { width: "100%", height: "100%" }, page);
	if (isDocument) {
		host.append(html("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }));
		document.title = title;
	}
	svg.setAttribute("height", String(height));
	svg.removeAttribute("viewBox");
	// Or Chromium would move the whole document on a drag with Shift.
	svg.setAttribute("zoomAndPan", "disable");
	svg.classList.add("fg-live");
	svg.append(host);
	try {
		start(page, isDocument);
		svg.classList.add("ready");
	} catch (error) {
		host.remove();
		svg.classList.remove("fg-live");
		for (const [name, value] of before) svg.setAttribute(name, value);
		throw error;
	}
}
