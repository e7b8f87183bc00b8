/* exported html, svgNode */

/**
 * Strings among the children become text, never markup.
 * @param {string} namespace @param {string} tag
 * @param {Record<string, string | number>} attributes @param {(Node | string)[]} children
 */
function makeElement(namespace, tag, attributes, children) {
	const element = document.createElementNS(namespace, tag);
	for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
	element.append(...children);
	return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children
 */
function html(tag, attributes = {}, ...children) {
	const element = makeElement("http://www.w3.org/1999/xhtml", tag, attributes, children);
	return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children
 */
function svgNode(tag, attributes = {}, ...children) {
	const element = makeElement("http://www.w3.org/2000/svg", tag, attributes, children);
	return /** @type {SVGElementTagNameMap[Tag]} */ (element);
}
