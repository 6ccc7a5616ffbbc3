// The names that the scripts' annotations share. api.d.ts is made from the OpenAPI document at each check.

import type { components } from './api.js';

declare global {
  type Schemas = components['schemas'];
  type Fault = Schemas['Fault'];
  type Health = Schemas['GetHealthResponse'];
  type Job = Schemas['Job'];
  type Page = Schemas['Page'];
  type Tokens = Schemas['Tokens'];
  type Website = Schemas['Website'];

  /** What an element may hold. Booleans and null stand for nothing. */
  type Child = Node | string | number | boolean | null | undefined | Child[];

  /** One visit to a page. The signal fires when the user leaves it. */
  interface View {
    id: string;
    query: Partial<Record<string, string>>;
    signal: AbortSignal;
  }

  type Draw = (view: View) => Child | Promise<Child>;

  /** What the picker sends its frame: a page to draw, if it is new, and what to mark on it. */
  interface FrameMessage {
    page?: FramePage;
    marks: FrameMark[];
    focus?: boolean;
  }

  interface FramePage {
    nodes: Schemas['ShownNode'][];
    styles: string[];
    /** Leaves out the page's styles, so that nothing is hidden. */
    plain: boolean;
  }

  interface FrameMark {
    kind: string;
    nodes: number[];
    description?: string;
  }

  interface JSON {
    /** Only recent browsers have it. */
    rawJSON?(text: string): unknown;
  }
}
