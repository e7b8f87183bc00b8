/* global html, svgNode */
/* exported button, context2d, icon, placeNear, setPressed, setText, tableRow */

/** @param {Node | string} label @param {Record<string, string>} attributes @param {() => void} action */
function button(label, attributes, action) {
	const element = html("button", { type: "button", ...attributes }, label);
	if (typeof label !== "string") element.setAttribute("aria-label", attributes.title);
	element.addEventListener("click", action);
	return element;
}

/** A line drawing on a grid of 16 by 16. @param {string} path */
function icon(path) {
	return svgNode("svg", { viewBox: "0 0 16 16", class: "icon" }, svgNode("path", { d: path }));
}

/** @param {HTMLCanvasElement} canvas */
function context2d(canvas) {
	return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** Leaves the page alone if nothing changes. @param {Element} element @param {string} text */
function setText(element, text) {
	if (element.textContent !== text) element.textContent = text;
}

/** Show a floating element beside a point, inside the window. @param {HTMLElement} element @param {number} x @param {number} y @param {number} gap */
function placeNear(element, x, y, gap) {
	element.hidden = false;
	const { offsetWidth: width, offsetHeight: height } = element;
	const left = Math.max(4, Math.min(x + gap, innerWidth - width - 4));
	const top = y + gap + height < innerHeight - 28 ? y + gap : Math.max(4, y - gap - height);
	element.style.transform = `translate(${Math.round(left)}px, ${Math.round(top)}px)`;
}

/** @param {Element} element @param {boolean} isPressed */
function setPressed(element, isPressed) {
	if (element.getAttribute("aria-pressed") !== String(isPressed)) element.setAttribute("aria-pressed", String(isPressed));
}

/** @param {"td" | "th"} tag @param {(Node | string)[]} cells */
function tableRow(tag, ...cells) {
	return html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
}
