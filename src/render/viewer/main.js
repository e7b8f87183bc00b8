/* global Model, Settings, Viewer, decodeProfile, replacePicture */

/** Room for the controls, which an <object> without a size of its own needs beyond the static picture. */
const CONTROLS_HEIGHT_PX = 160;
const STRIP_ROOM_PX = 60;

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

/** This runs before the static picture is parsed. @param {SVGSVGElement} svg */
function startViewer(svg) {
	const settings = new Settings(svg.getElementsByTagName("viewer")[0]);
	const model = new Model(decodeProfile(svg.getElementsByTagName("profile")[0], settings), settings);
	const height = Number(svg.getAttribute("height")) + CONTROLS_HEIGHT_PX + (model.whole ? STRIP_ROOM_PX : 0);
	replacePicture(svg, settings.title, height, (page, isDocument) => new Viewer(page, model, isDocument).start());
	shelveStaticFrames(svg);
}

startViewer(/** @type {SVGSVGElement} */ (document.currentScript?.closest("svg")));
