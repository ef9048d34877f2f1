import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import { mount } from "svelte";
import App from "./App.svelte";
import { toasts } from "./shared";

// A failure that no view handled is still said.
window.addEventListener("unhandledrejection", (event) => toasts.error(event.reason));

mount(App, { target: document.body });
