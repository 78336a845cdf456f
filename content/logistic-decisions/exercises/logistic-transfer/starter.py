from study.grading.sharing import borrow

logistic_loss_grad = borrow(__file__, "../loss-grad/starter.py").logistic_loss_grad
logistic_gd = borrow(__file__, "../gradient-descent/starter.py").logistic_gd
finite_difference = borrow(
    __file__, "../../../loss-and-optimisation/exercises/gradcheck/starter.py"
).finite_difference
