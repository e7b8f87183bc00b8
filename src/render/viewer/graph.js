"use strict";
/* exported readGraph, placeFrame */

/**
 * @typedef {object} Frame
 * @property {Element} group
 * @property {string} name
 * @property {string} title
 * @property {number} x Its place before any zoom, in pixels.
 * @property {number} y
 * @property {number} width
 * @property {number} level Its distance from the root, in pixels.
 * @property {Frame | null} parent
 *
 * @typedef {object} Graph
 * @property {Frame[]} frames The root, then each frame before its descendants.
 * @property {number} glyphWidth
 * @property {number} labelBaseline
 */

const LABEL_INDENT = 3;
const LABEL_MIN_CHARACTERS = 3;

/**
 * @param {Element} group Holds a title, a rect and a text.
 * @returns {Frame}
 */
function readFrame(group) {
	const title = group.children[0].textContent ?? "";
	const [x, y, width] = ["x", "y", "width"].map((key) => Number(group.children[1].getAttribute(key)));
	const name = group.getAttribute("data-fg-name") ?? /^(.*) \(\d.*%\)$/s.exec(title)?.[1] ?? title;
	return { group, name, title, x, y, width, level: 0, parent: null };
}

/**
 * @param {SVGSVGElement} svg
 * @returns {Graph}
 */
function readGraph(svg) {
	const frames = Array.from(svg.querySelector("g#frames")?.children ?? [], readFrame);
	for (let i = 1; i < frames.length; i++) {
		const frame = frames[i];
		frame.level = Math.abs(frame.y - frames[0].y);
		frame.parent = frames[i - 1];
		while (frame.parent && frame.parent.level >= frame.level) frame.parent = frame.parent.parent;
	}
	return { frames, glyphWidth: Number(svg.dataset.glyphWidth), labelBaseline: Number(svg.dataset.labelBaseline) };
}

/**
 * @param {string} name
 * @param {number} room How many characters fit.
 */
function shorten(name, room) {
	if (room < LABEL_MIN_CHARACTERS) return "";
	const characters = Array.from(name);
	return characters.length <= room ? name : characters.slice(0, room - 2).join("") + "..";
}

/**
 * @param {Graph} graph
 * @param {Frame} frame
 * @param {number} x
 * @param {number} width
 */
function placeFrame(graph, frame, x, width) {
	const [, rect, text] = frame.group.children;
	rect.setAttribute("x", x.toFixed(1));
	rect.setAttribute("width", width.toFixed(1));
	text.textContent = shorten(frame.name, Math.floor(width / graph.glyphWidth));
	if (!text.textContent) return;
	text.setAttribute("x", (x + LABEL_INDENT).toFixed(1));
	text.setAttribute("y", (frame.y + graph.labelBaseline).toFixed(1));
}
