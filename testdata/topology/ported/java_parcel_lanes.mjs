export const parcels$ParcelLanes$FunctionAnonymous = (line) => line.split(" ").map(Number);
export const parcels$ParcelLanes$FunctionLambda = (weights) => weights;
export const parcels$ParcelLanes$HashAdder = (weight) => weight % 4;
export const parcels$ParcelLanes$UnaryOperatorLambda = (weight) => Math.trunc((weight + 4) / 5) * 5;
export const parcels$ParcelLanes$ToIntFunctionLambda = (weight) => (weight === 0 ? -1 : Math.trunc(weight / 20));
export const parcels$ParcelLanes$FunctionLambda_2 = (weight) => `belt ${weight}`;
export const parcels$ParcelLanes$FunctionLambda_3 = (weight) => `cart ${weight}`;
