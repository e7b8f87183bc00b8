/* global button, html, icon, placeNear */
/* exported Dialog, Help, Menu */

/** A floating panel that takes the focus, and closes on Escape or a press elsewhere. */
class Popup {
	/** @param {Record<string, string>} attributes @param {() => void} onClose it is to take the focus back */
	constructor(attributes, onClose) {
		this.onClose = onClose;
		this.element = html("div", { tabindex: "-1", hidden: "", ...attributes });
		this.element.classList.add("floating");
		this.element.addEventListener("keydown", (event) => {
			if (event.key !== "Escape") return;
			event.stopPropagation();
			this.close();
		});
		addEventListener("pointerdown", ({ target }) => {
			const ownParts = `#${attributes.id}, [aria-controls="${attributes.id}"]`;
			if (target instanceof Element && !target.closest(ownParts)) this.close();
		});
	}

	get isOpen() {
		return !this.element.hidden;
	}

	close() {
		if (!this.isOpen) return;
		this.element.hidden = true;
		this.onClose();
	}
}

/** @typedef {{label: string, key?: string, run: () => void}} MenuItem */

class Menu extends Popup {
	/** @param {() => void} onClose */
	constructor(onClose) {
		super({ id: "menu", role: "menu" }, onClose);
		/** @type {MenuItem[]} */
		this.items = [];
		this.element.addEventListener("keydown", (event) => {
			if (event.ctrlKey || event.metaKey || event.altKey) return;
			const buttons = [...this.element.querySelectorAll("button")];
			const at = buttons.findIndex((item) => item === document.activeElement);
			if (event.key === "ArrowDown") buttons[(at + 1) % buttons.length].focus();
			else if (event.key === "ArrowUp") buttons.at(Math.max(at, 0) - 1)?.focus();
			else if (event.key === "Tab") this.close();
			else buttons[this.items.findIndex(({ key }) => key === event.key)]?.click();
			event.stopPropagation();
		});
	}

	/** @param {string} title @param {MenuItem[]} items @param {number} x @param {number} y */
	open(title, items, x, y) {
		const buttons = items.map(({ key, label, run }) => {
			const item = button(label, { role: "menuitem" }, () => {
				this.close();
				run();
			});
			if (key) item.append(html("kbd", { "aria-hidden": "true" }, key));
			return item;
		});
		this.items = items;
		this.element.replaceChildren(html("div", { class: "name" }, title), ...buttons);
		placeNear(this.element, x, y, 2);
		buttons[0].focus();
	}

	/** @param {Element} opener @param {string} title @param {MenuItem[]} items */
	openBelow(opener, title, items) {
		const { left, bottom } = opener.getBoundingClientRect();
		this.open(title, items, left, bottom);
	}
}

/** In the middle of the window, with a button that closes it. */
class Dialog extends Popup {
	/** @param {string} id @param {string} title @param {() => void} onClose */
	constructor(id, title, onClose) {
		super({ id, class: "dialog", role: "dialog", "aria-label": title }, onClose);
		const close = button(icon("m4 4 8 8m0-8-8 8"), { title: "Close" }, () => this.close());
		this.body = html("div", { class: "body" });
		this.element.append(html("div", { class: "extras" }, html("h2", {}, title), close), this.body);
	}

	/** @param {Node[]} content */
	open(...content) {
		this.body.replaceChildren(...content);
		this.element.hidden = false;
		this.element.focus();
	}
}

/** @typedef {Record<string, {key: string, label: string}[]>} HelpSections */

class Help extends Dialog {
	/** @param {string} introduction @param {() => HelpSections} sections @param {() => void} onClose */
	constructor(introduction, sections, onClose) {
		super("help", "Help", onClose);
		this.introduction = introduction;
		this.sections = sections;
		const attributes = { id: "show-help", title: "Help (?)", "aria-label": "Help", "aria-controls": "help" };
		this.button = button("?", attributes, () => this.toggle());
	}

	toggle() {
		if (this.isOpen) return this.close();
		const sections = Object.entries(this.sections()).map(([title, commands]) => {
			const lines = commands.map(({ key, label }) => html("p", {}, label, html("kbd", {}, key)));
			return html("section", {}, html("h2", {}, title), ...lines);
		});
		this.open(html("p", { class: "muted" }, this.introduction), ...sections);
	}
}
