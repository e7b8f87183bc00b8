/* exported Address, queryFields, unescapeBytes */

/** Browsers refuse a page that rewrites its address much more often. */
const REWRITE_GAP_MS = 100;

/** The URL's fragment, which a page may change even when it is a file, and the steps that Back undoes. */
class Address {
	/** @param {boolean} ownsUrl false inside another document @param {() => void} onChange after Back or Forward */
	constructor(ownsUrl, onChange) {
		this.ownsUrl = ownsUrl;
		this.gesture = "";
		this.writtenAt = 0;
		/** What waits to be written. @type {string | null} */
		this.pending = null;
		addEventListener("hashchange", () => {
			this.gesture = "";
			this.pending = null;
			onChange();
		});
	}

	get fields() {
		return queryFields(this.ownsUrl ? location.hash : "");
	}

	/** Changes that follow each other under one `gesture` are a single step. @param {string[]} fields KEY=VALUE */
	write(fields, gesture = "") {
		const fragment = fields.join("&");
		if (!gesture || gesture !== this.gesture) {
			this.settle();
			if (this.put("pushState", fragment)) this.gesture = gesture;
		} else if (gesture === "search" || performance.now() - this.writtenAt > REWRITE_GAP_MS) {
			this.put("replaceState", fragment);
		} else {
			if (this.pending === null) setTimeout(() => this.flush(), REWRITE_GAP_MS);
			this.pending = fragment;
		}
	}

	flush() {
		if (this.pending !== null) this.put("replaceState", this.pending);
	}

	/** End the gesture. */
	settle() {
		this.flush();
		this.gesture = "";
	}

	/** Returns whether the address changed. @param {"pushState" | "replaceState"} method @param {string} fragment */
	put(method, fragment) {
		this.pending = null;
		if (!this.ownsUrl || fragment === location.hash.slice(1)) return false;
		this.writtenAt = performance.now();
		try {
			history[method](null, "", `${location.href.split("#")[0]}#${fragment}`);
		} catch {
			// A sandbox may forbid it, and the page works without.
		}
		return true;
	}
}

/** The values of each key after a "?" or "#", still escaped. @param {string} text */
function queryFields(text) {
	/** @type {Map<string, string[]>} */
	const fields = new Map();
	for (const [, key, value] of text.matchAll(/[?#&](\w+)=([^&]*)/g))
		fields.set(key, [...(fields.get(key) ?? []), value]);
	return fields;
}

/** Decode %XX as UTF-8, with U+FFFD for bytes that are not. @param {string} text */
function unescapeBytes(text) {
	if (!text.includes("%")) return text;
	try {
		return decodeURIComponent(text);
	} catch {
		return text.replace(/(%[0-9a-f]{2})+/gi, (run) => {
			const bytes = Uint8Array.from(run.slice(1).split("%"), (hex) => parseInt(hex, 16));
			return new TextDecoder().decode(bytes);
		});
	}
}
