/* global childText, unescapeBytes */
/* exported Settings */

/** What fg-svg's flags ask for, read from the element that flame/viewer.c writes. */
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
		this.sourceUrl = text("source-url");
		/** Links name a file from this folder on. */
		this.sourceFolder = text("source-folder");
		/** By path, the elements that hold the text of --source. */
		this.sources = new Map(
			Array.from(element.getElementsByTagName("file"), (file) => [unescapeBytes(file.getAttribute("path") ?? ""), file]),
		);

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

	/** The embedded lines of a file, by number and in order. @param {string} path */
	sourceOf(path) {
		const lines = this.sources.get(path)?.getElementsByTagName("code") ?? [];
		return new Map(Array.from(lines, (line) => [Number(line.getAttribute("n")), line.textContent ?? ""]));
	}

	/** Empty without --source-url. A file's name cannot choose the scheme or the host. @param {string} path @param {number} line */
	linkTo(path, line) {
		const file = path.startsWith(this.sourceFolder) ? path.slice(this.sourceFolder.length) : path;
		const escaped = file.replace(/\/+/g, "/").split("/").map(encodeURIComponent).join("/");
		return this.sourceUrl.replace(/\{(file|line)\}/g, (_, part) => (part === "file" ? escaped : String(line)));
	}

	/** @param {number} name @param {"title" | "link" | "target"} key */
	nameattr(name, key) {
		return this.functions.get(name)?.getAttribute(key) ?? "";
	}
}
