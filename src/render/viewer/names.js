/* global unescapeBytes */
/* exported Names */

/** The profile's names. They are numbered in byte order, and decoded when first needed. */
class Names {
	/** The number that stands for the root, and for "no name". */
	static NONE = -1;

	/** @param {string} text one escaped name a line */
	constructor(text) {
		this.escaped = text.split("\n").slice(0, -1);
		this.count = this.escaped.length;
		/** @type {(string | undefined)[]} */
		this.decoded = new Array(this.count);
		/** @type {Map<string, number> | undefined} */
		this.numbers = undefined;
	}

	/** The name with any mark such as _[k]. @param {number} name */
	full(name) {
		return name < 0 ? "all" : (this.decoded[name] ??= unescapeBytes(this.escaped[name]));
	}

	/** @param {number} name */
	shown(name) {
		const full = this.full(name);
		return full.endsWith("]") ? full.replace(/_\[[kjiw]\]$/, "") : full;
	}

	*allFull() {
		for (let name = 0; name < this.count; name++) yield this.full(name);
	}

	/** What the mark says, or "". @param {number} name */
	kind(name) {
		const letter = /_\[([kjiw])\]$/.exec(this.full(name))?.[1];
		return letter ? ["kernel", "JIT", "inlined", "waker"]["kjiw".indexOf(letter)] : "";
	}

	/** The name as it may stand in a URL, with its bytes intact. @param {number} name */
	toUrl(name) {
		return this.escaped[name].replace(/[^\w%.:/@~-]/g, escapeByte);
	}

	/** The reverse of toUrl, or NONE. @param {string} text */
	fromUrl(text) {
		this.numbers ??= new Map(this.escaped.map((escaped, name) => [escaped, name]));
		const escaped = text.replace(/%([0-9a-f]{2})/gi, (sequence, hex) => {
			const character = String.fromCharCode(parseInt(hex, 16));
			return /[^ -~]|[%<>&]/.test(character) ? sequence.toUpperCase() : character;
		});
		return this.numbers.get(escaped) ?? Names.NONE;
	}
}

/** @param {string} character */
function escapeByte(character) {
	return "%" + character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0");
}
