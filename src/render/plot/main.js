/* global PlotPage, replacePicture */

/** An <object> without a size of its own gets no taller than this. */
const PLOT_HEIGHT_MAX_PX = 900;
const PLOT_CONTROLS_PX = 60;

/** @param {SVGSVGElement} svg */
function startTimeline(svg) {
	const title = svg.getAttribute("aria-label") ?? "";
	const height = Number(svg.getAttribute("height"));
	svg.dataset.height = String(height);
	replacePicture(svg, title, Math.min(height + PLOT_CONTROLS_PX, PLOT_HEIGHT_MAX_PX), (page, isDocument) =>
		new PlotPage(page, svg, isDocument).start(title),
	);
	// The page has read them, and Chromium would lay them out even when they are hidden.
	for (const part of svg.querySelectorAll(":scope > g, :scope > text")) part.remove();
}

startTimeline(/** @type {SVGSVGElement} */ (document.currentScript?.closest("svg")));
