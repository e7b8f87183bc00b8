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
		/** @type {Map<number, string[]>} */
		this.forms = new Map();
	}

	/** @param {string} text @param {number} room */
	fits(text, room) {
		for (let i = 0; i < text.length && room >= 0; i++)
			room -= this.glyphWidths[text.charCodeAt(i)] ??= this.context.measureText(text[i]).width;
		return room >= 0;
	}

	/** The longest form that fits, or else the shortest, for the style sheet to cut. @param {number} name @param {number} room */
	fit(name, room) {
		const whole = this.names.shown(name);
		if (this.fits(whole, room)) return whole;
		const forms = this.forms.get(name) ?? shorterForms(whole);
		this.forms.set(name, forms);
		return forms.find((form) => this.fits(form, room)) ?? forms[forms.length - 1];
	}
}
