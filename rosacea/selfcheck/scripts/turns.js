// Gives a function that runs each piece of work once the one before it has ended, well or not.
export function queue() {
  let turn = Promise.resolve();
  return (work) => {
    const result = turn.then(work);
    turn = result.catch(() => {});
    return result;
  };
}
