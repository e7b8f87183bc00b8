/* global Model, Settings, Viewer, decodeProfile, html, svgNode */

/** Room for the controls, which an <object> without a size of its own needs beyond the static picture. */
const CONTROLS_HEIGHT_PX = 160;

/**
 * Move the static frames into the metadata as soon as the parser comes to them. Hiding them is not enough: Chromium
 * styles and lays out what is in a hidden <g>, which takes most of a large file's time to load.
 * @param {SVGSVGElement} svg
 */
function shelveStaticFrames(svg) {
	const observer = new MutationObserver(() => {
		const frames = svg.querySelector(":scope > #frames");
		if (!frames) return;
		observer.disconnect();
		svg.querySelector(":scope > metadata")?.append(frames);
	});
	observer.observe(svg, { childList: true });
}

/**
 * Replace the static picture with the viewer. This runs before the picture is parsed; if the viewer cannot start, the
 * picture stays.
 * @param {SVGSVGElement} svg
 */
function startViewer(svg) {
	const settings = new Settings(svg.getElementsByTagName("viewer")[0]);
	const profile = decodeProfile(svg.getElementsByTagName("profile")[0], settings.flamechart);
	const isDocument = svg.parentNode === document;
	const viewBox = svg.getAttribute("viewBox") ?? "";
	const height = Number(svg.getAttribute("height"));
	const page = html("div", { class: "fg-theme fg-viewer" });
	const host = svgNode("foreignObject", { width: "100%", height: "100%" }, page);
	if (isDocument) {
		host.append(html("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }));
		document.title = settings.title;
	}
	svg.setAttribute("height", String(height + CONTROLS_HEIGHT_PX));
	svg.removeAttribute("viewBox");
	svg.classList.add("fg-live");
	svg.append(host);
	try {
		new Viewer(page, new Model(profile, settings), isDocument).start();
		shelveStaticFrames(svg);
		svg.classList.add("ready");
	} catch (error) {
		host.remove();
		svg.classList.remove("fg-live");
		svg.setAttribute("viewBox", viewBox);
		svg.setAttribute("height", String(height));
		throw error;
	}
}

startViewer(/** @type {SVGSVGElement} */ (document.currentScript?.closest("svg")));
