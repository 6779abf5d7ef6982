export function absent_nameOf(id) {
  console.log(`asked for ${id.value}`);
  return " is one";
}
