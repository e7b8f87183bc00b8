/* global unescapeBytes */
/* exported Patterns */

/** @typedef {{search: string, isLiteral: boolean, ignoreCase: boolean}} Search */

/** What is typed into a search box is text if some name holds it as it stands, and otherwise a regular expression. */
class Patterns {
	/** It suits both JavaScript's and POSIX's expressions. @param {string} text */
	static escape(text) {
		return text.replace(/[\\^$.*+?()[{|]/g, "\\$&");
	}

	/** @param {string} search @param {boolean} ignoreCase @param {Iterable<string>} names */
	static isText(search, ignoreCase, names) {
		if (Patterns.escape(search) === search) return false;
		const text = new RegExp(Patterns.escape(search), ignoreCase ? "i" : "");
		for (const name of names) if (text.test(name)) return true;
		return false;
	}

	/** @param {Search} search @returns {{pattern: RegExp | null, error: string}} */
	static compile({ search, isLiteral, ignoreCase }) {
		try {
			const source = isLiteral ? Patterns.escape(search) : search;
			return { pattern: search ? new RegExp(source, ignoreCase ? "i" : "") : null, error: "" };
		} catch (error) {
			return { pattern: null, error: "Bad pattern: " + String(error).split(": ").pop() };
		}
	}

	/** In a link, `s` is always an expression and `q` always text. @param {Search} search */
	static field({ search, isLiteral }) {
		return `${isLiteral && search ? "q" : "s"}=${encodeURIComponent(search)}`;
	}

	/** @param {Map<string, string[]>} fields @returns {Partial<Search>} */
	static fromFields(fields) {
		const [text] = fields.get("q") ?? fields.get("s") ?? [];
		return text === undefined ? {} : { search: unescapeBytes(text), isLiteral: fields.has("q") };
	}
}
