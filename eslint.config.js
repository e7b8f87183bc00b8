import js from "@eslint/js";
import globals from "globals";

export default [
	{ ignores: ["build/"] },
	js.configs.recommended,
	{
		rules: {
			eqeqeq: "error",
			"no-eval": "error",
			"no-implied-eval": "error",
			"no-new-func": "error",
			"no-var": "error",
			"prefer-const": "error",
		},
	},
	{
		files: ["src/**/*.js"],
		languageOptions: { sourceType: "script", globals: globals.browser },
		rules: {
			// Frame names are untrusted text.
			"no-restricted-properties": [
				"error",
				...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
					property,
					message: "Use textContent.",
				})),
			],
		},
	},
	{ files: ["bench/**/*.js", "*.js"], languageOptions: { globals: globals.node } },
	// Browser tests run in Node.js and hand functions to the page.
	{ files: ["tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
