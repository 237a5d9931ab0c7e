// Run from the top of the repository, so that it reaches tests/web too: see "lint" in package.json.
import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { fileURLToPath } from "node:url";
import typescript from "typescript-eslint";

export default typescript.config(
  js.configs.recommended,
  typescript.configs.strict,
  { rules: { eqeqeq: ["error", "smart"], "max-lines": ["error", 400] } },
  {
    files: ["web/src/**/*.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked, hooks.configs["recommended-latest"]],
    languageOptions: {
      parserOptions: {
        projectService: true,
        tsconfigRootDir: fileURLToPath(new URL(".", import.meta.url)),
      },
    },
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: ":matches(Identifier, JSXIdentifier)[name=/(inner|outer|Adjacent)HTML/i]",
          message: "Text from the daemon must never become markup.",
        },
      ],
    },
  },
);
