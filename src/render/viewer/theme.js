/* exported Theme */

/** Light or dark: as the system has it, until the user chooses. The colours are in theme.css. */
class Theme {
	/** @param {HTMLElement | SVGElement} element @param {() => void} onChange */
	constructor(element, onChange) {
		this.element = element;
		this.onChange = onChange;
		/** @type {Map<string, string>} */
		this.colours = new Map();
		this.system = matchMedia("(prefers-color-scheme: dark)");
		this.system.addEventListener("change", () => this.set(this.system.matches));
		this.isDark = this.system.matches;
		element.dataset.theme = this.isDark ? "dark" : "light";
	}

	/** @param {boolean} isDark */
	set(isDark) {
		this.isDark = isDark;
		this.element.dataset.theme = isDark ? "dark" : "light";
		this.colours.clear();
		this.onChange();
	}

	/** The value of a variable, for drawing on a canvas. @param {string} name */
	colour(name) {
		const colour = this.colours.get(name) ?? getComputedStyle(this.element).getPropertyValue(`--${name}`).trim();
		this.colours.set(name, colour);
		return colour;
	}
}
