/* global childText */
/* exported Settings */

/** What fg-svg's flags ask for, read from the element that flame-viewer.c writes. */
class Settings {
	/** @param {Element} element */
	constructor(element) {
		/** @param {string} name */
		const text = (name) => element.getAttribute(name) ?? "";
		this.title = text("title");
		this.subtitle = text("subtitle");
		this.countName = element.getAttribute("count-name");
		this.nameType = element.getAttribute("name-type") ?? "Function:";
		this.icicle = text("icicle") === "1";
		this.reverse = text("reverse") === "1";
		this.flamechart = text("flamechart") === "1";
		this.negate = text("negate") === "1";
		this.total = Number(text("total"));
		this.factor = Number(text("factor")) || 1;
		this.width = Number(text("width"));
		this.minWidth = text("min-width");
		this.fontFamily = text("font-family") || "system-ui, sans-serif";
		this.fontSize = Number(text("font-size")) || 12;
		this.givenRowHeight = Number(text("row-height"));
		this.rowHeight =
			this.givenRowHeight || Math.round(this.fontSize * (matchMedia("(pointer: coarse)").matches ? 2 : 1.5));
		this.background = text("background");

		/** Six hexadecimal digits for the root, and then for each name. */
		this.colours = childText(element, "colours");
		this.wakerColours = childText(element, "waker-colours");
		this.legend = Array.from(element.getElementsByTagName("legend"), (entry) => ({
			label: entry.getAttribute("label") ?? "",
			colour: entry.getAttribute("colour") ?? "",
		}));
		/** Those of --nameattr, by name. Their attributes are title, link and target. */
		this.functions = new Map(
			Array.from(element.getElementsByTagName("function"), (entry) => [
				Number(entry.getAttribute("name")),
				entry,
			]),
		);
	}

	/** The width below which frames are only hinted at. @param {number} graphWidth */
	minWidthPx(graphWidth) {
		const amount = parseFloat(this.minWidth) || 0;
		return Math.max(0.5, this.minWidth.endsWith("%") ? (amount * graphWidth) / 100 : amount);
	}

	/** @param {number} name @param {"title" | "link" | "target"} key */
	nameattr(name, key) {
		return this.functions.get(name)?.getAttribute(key) ?? "";
	}
}
