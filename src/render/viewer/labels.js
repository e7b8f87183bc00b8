/* global context2d, html, shorterForms */
/* exported Labels */

/** Shortens names to fit. */
class Labels {
	/** @param {Names} names @param {string} font */
	constructor(names, font) {
		this.names = names;
		this.context = context2d(html("canvas"));
		this.context.font = font;
		/** @type {number[]} */
		this.glyphWidths = [];
		/** @type {Map<number, {text: string, width: number}[]>} */
		this.forms = new Map();
	}

	/** @param {string} text */
	measure(text) {
		let width = 0;
		for (let i = 0; i < text.length; i++)
			width += this.glyphWidths[text.charCodeAt(i)] ??= this.context.measureText(text[i]).width;
		return width;
	}

	/** The longest form that fits, or else the shortest, for the style sheet to cut. @param {number} name @param {number} room */
	fit(name, room) {
		let forms = this.forms.get(name);
		if (!forms) {
			forms = shorterForms(this.names.shown(name)).map((text) => ({ text, width: this.measure(text) }));
			this.forms.set(name, forms);
		}
		return (forms.find((form) => form.width <= room) ?? forms[forms.length - 1]).text;
	}
}
