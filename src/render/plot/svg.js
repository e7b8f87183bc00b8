/* exported svgAll, svgButton, svgOne, svgPoint */

/** @param {Element} parent @param {string} selector */
function svgAll(parent, selector) {
	return /** @type {SVGGraphicsElement[]} */ ([...parent.querySelectorAll(selector)]);
}

/** @param {Element} parent @param {string} selector */
function svgOne(parent, selector) {
	return /** @type {SVGGraphicsElement} */ (parent.querySelector(selector));
}

/**
 * A place in the window, in the coordinates of `element`.
 * @param {SVGGraphicsElement} element @param {number} x @param {number} y
 */
function svgPoint(element, x, y) {
	return new DOMPoint(x, y).matrixTransform(element.getScreenCTM()?.inverse());
}

/** Make `element` a button, for the mouse and the keyboard. @param {SVGElement} element @param {() => void} action */
function svgButton(element, action) {
	element.setAttribute("role", "button");
	element.setAttribute("tabindex", "0");
	element.addEventListener("click", action);
	element.addEventListener("mousedown", (event) => event.preventDefault());
	element.addEventListener("keydown", (event) => {
		if (event.key !== "Enter" && event.key !== " ") return;
		event.preventDefault();
		action();
	});
	return element;
}
