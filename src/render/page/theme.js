/* global button, icon */
/* exported Theme */

const THEME_KEY = "fg-tools-theme";

/** Light or dark: as the system has it, unless the user has chosen the other. The colours are in theme.css. */
class Theme {
	/** @param {HTMLElement} element @param {() => void} onChange */
	constructor(element, onChange) {
		this.element = element;
		this.onChange = onChange;
		/** @type {Map<string, string>} */
		this.colours = new Map();
		this.system = matchMedia("(prefers-color-scheme: dark)");
		this.system.addEventListener("change", () => this.set(this.system.matches));
		const chosen = Theme.withStorage((storage) => storage.getItem(THEME_KEY));
		this.isDark = chosen ? chosen === "dark" : this.system.matches;
		element.dataset.theme = this.isDark ? "dark" : "light";
		const moon = icon("M13.5 9.5a5.7 5.7 0 1 1-7-7 5 5 0 0 0 7 7");
		this.button = button(moon, { id: "theme", title: "Light or dark (d)" }, () => this.set(!this.isDark));
	}

	/** A sandbox has no storage. @template T @param {(storage: Storage) => T} use */
	static withStorage(use) {
		try {
			return use(localStorage);
		} catch {
			return null;
		}
	}

	/** @param {boolean} isDark */
	set(isDark) {
		const name = isDark ? "dark" : "light";
		this.isDark = isDark;
		this.element.dataset.theme = name;
		Theme.withStorage((storage) =>
			isDark === this.system.matches ? storage.removeItem(THEME_KEY) : storage.setItem(THEME_KEY, name),
		);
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
