/** Model calls in one turn. */
export const MAX_STEPS = 30;
