import { fireEvent, render } from "@testing-library/react";
import { expect, test } from "vitest";
import { Age } from "../src/kit/Age";

test("an age gives its date when it is pointed at", () => {
  const time = render(<Age of="2020-06-15T12:00:00Z" ago />).getByText(/ d ago$/);
  expect(time.title).toBe("");
  fireEvent.pointerEnter(time);
  expect(time.title).toContain("2020");
});
