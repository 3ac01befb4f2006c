export function Brand() {
  return (
    <span class="brand">
      <img src="icon.svg" alt="" width={22} height={22} />
      Wherefore
    </span>
  );
}
