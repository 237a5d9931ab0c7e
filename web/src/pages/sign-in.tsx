import { useState } from "preact/hooks";
import { signIn, signInProblem } from "../api/session";
import { Field } from "../forms/field";
import { useStore } from "../lib/store";

const TOKEN = {
  type: "string",
  format: "password",
  description: "“perennial token” prints the admin token.",
};

export function SignInPage() {
  const [token, setToken] = useState("");
  const problem = useStore(signInProblem);
  return (
    <main class="centre whole">
      <form
        class="card sign-in"
        onSubmit={(event) => {
          event.preventDefault();
          void signIn(token.trim());
        }}
      >
        <h1 class="brand">Perennial</h1>
        <Field
          name="token"
          schema={TOKEN}
          text={token}
          onText={setToken}
          error={problem?.message}
        />
        <button class="primary">Sign in</button>
      </form>
    </main>
  );
}
